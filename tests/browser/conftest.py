import os
import re
import shutil
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

PREFIX = "/some-fork/"  # GitHub Pages serves a project under its name
# Playwright tries a pattern itself, where a function would hold up each request for Python.
ELSEWHERE = re.compile(r"^(?!http://127\.0\.0\.1:)")
# The headless shell opens a page in half the time.
NAMES = ["chromium-headless-shell", "chromium", "google-chrome", "chromium-browser"]
NAMES = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)


def pytest_collection_modifyitems(items):
    """A test that visits the site rests on what it was served, and on the course's contents.

    A newer browser alone reruns nothing, or each of its releases would slow the next push.
    """
    from course_files import PAGES

    contents = [(page.name, page.kind, page.block, page.optional) for page in PAGES]
    for item in items:
        if "visit" in getattr(item, "fixturenames", []):
            per_page = item.path.name in ("test_pages.py", "test_slides.py")
            item.add_marker(
                pytest.mark.rests_on.with_args(lambda own=per_page, **_: own or contents)
            )


class SubPathHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def translate_path(self, path):
        inside = path.startswith(PREFIX)
        return super().translate_path(path.removeprefix(PREFIX) if inside else "/outside")

    def handle(self):
        with suppress(ConnectionError):  # The test has closed its page.
            super().handle()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site_url(site):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPathHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
    server.shutdown()


# Playwright runs an event loop, which must be gone before other tests start kernels.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("browser tests need Chromium: install it, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, site_url):
    """Open a page. A script error, a failed request or one to another host fails the test."""
    contexts, faults = [], []

    def open_page(address, width=1280, scheme="light", **options):
        size = {"width": width, "height": 720}
        contexts.append(browser.new_context(viewport=size, color_scheme=scheme, **options))
        page = contexts[-1].new_page()

        def refuse(route):
            faults.append(f"request to another host: {route.request.url}")
            route.abort()

        page.route(ELSEWHERE, refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
        page.goto(site_url + address)
        if options.get("java_script_enabled", True):
            page.evaluate("document.fonts.ready.then(() => null)")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
