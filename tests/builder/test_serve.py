import json
import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from small_course import HEAD, cell, wait_until

from dmbook.serve import NextBuild, PreviewServer


class Served:
    def __init__(self, process):
        self.process, self.said = process, []
        self.url = re.search(r"http://127\.0\.0\.1:\d+/", self.next_verdict())[0]

    def next_verdict(self):
        for line in self.process.stdout:
            self.said.append(line)
            if line.startswith(("Up to date", "Waiting")):
                return line
        pytest.fail("".join(self.said))

    def get(self, address):
        return build_opener(ProxyHandler({})).open(self.url + address, timeout=60).read().decode()

    def news(self, after=""):
        return json.loads(self.get(f"__build?{after}"))


@pytest.fixture
def served(course):
    process = course.start("serve", "--port", "0")
    try:
        yield Served(process)
    finally:
        process.terminate()


def test_serve_rebuilds_and_survives_a_broken_edit(course, served):
    first = served.news()
    assert f'}})("{first["build"]}");' in served.get("") and not first["failed"]

    course.write("book/index.md", "# Home\n\n{ref}`nowhere`\n")
    assert served.next_verdict().startswith("Waiting")
    assert "pass mark" in served.get("") and served.news() == {**first, "failed": True}

    course.write("book/index.md", f"{HEAD}# Home\n\n" + cell("print('Mended' + '.')"))
    assert served.next_verdict().startswith("Up to date")
    assert "Mended." in served.get("") and served.news()["build"] != first["build"]
    assert not served.news()["failed"] and "INFO" not in "".join(served.said)


def test_search_finds_an_edit_as_soon_as_the_page_shows_it(course, served):
    first = served.news()
    before = served.get("search-index/passages.txt")
    course.append("book/index.md", "An aardvark.\n")
    wait_until(lambda: served.news(after=first["build"]) != first)
    assert served.get("search-index/passages.txt") != before

    with pytest.raises(HTTPError) as refusal:
        served.get("book/not-yet.html")
    assert refusal.value.code == 404 and b"location.reload()" in refusal.value.read()

    def keeping(address):
        return build_opener(ProxyHandler({})).open(served.url + address).headers["Cache-Control"]

    sheet = re.search(r'href="(_static/book.css\?v=\w+)"', served.get(""))[1]
    assert keeping(sheet) == "max-age=86400"
    assert keeping("_static/book.css") is None and keeping("index.html?v=1") == "no-store"


def test_pages_shown_early_are_taken_back_if_the_guard_refuses_them(course):
    course.set(hold_back_solutions=[1])
    course.build()
    course.append("book/index.md", "Hint: the secretprose is here.\n")
    seen = []

    def folders():
        build = NextBuild(course.root)
        for folder in build.run():
            yield folder
            seen.append((server.last_build, (server.folder / "index.html").read_bytes()))
        build.process.join()

    with PreviewServer(0, course.site) as server:
        assert not server.follow(folders())
        [(early_build, early_page)] = seen
        assert b"secretprose" in early_page and server.last_build != early_build
        assert server.folder == course.site and not course.holding(b"secretprose")
