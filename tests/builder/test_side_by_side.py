"""Pages that several processes write are those that one would write, and no fault goes unsaid."""

import os
import shutil
import signal
import sys

import pytest

from dmbook.extension.side_by_side import SMALLEST_SHARE, write_side_by_side
from dmbook.serve import NextBuild

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares the writing")
NAMES = [f"page{number}" for number in range(2 * SMALLEST_SHARE)]


def test_two_workers_give_the_site_and_the_warnings_of_one(course):
    pages = {f"book/{name}.md": f"# Title of {name}\n" for name in NAMES}
    for name, text in pages.items():
        course.write(name, text)
        course.append("_toc.yml", f"  - file: {name}")
    neighbours = [f"book/{name}.md" for name in NAMES[:2]]  # and so in different shares
    for name in neighbours:
        course.append(name, "```nosuchlanguage\nx\n```\n")
    said = course.build("--workers", "2", fails=True)
    assert [said.count(f"{name}:3") for name in neighbours] == [1, 1]

    for name in neighbours:
        course.write(name, pages[name])
    course.build("--workers", "2")
    shared = course.snapshot()
    shutil.rmtree(course.root / "_build" / "sphinx")
    course.build("--workers", "1")
    assert shared == course.snapshot()


def test_the_preview_which_may_not_fork_writes_as_many_pages(course):
    for name in NAMES:
        course.write(f"book/{name}.md", f"# Title of {name}\n")
        course.append("_toc.yml", f"  - file: book/{name}.md")
    assert list(NextBuild(course.root).run())[-1:] == [course.root / "_build" / "html"]


@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize(("fate", "writers"), [("passes", 2), ("fails", 1), ("is killed", 1)])
def test_the_build_itself_writes_the_share_of_a_process_that_did_not(tmp_path, fate, writers):
    build = os.getpid()

    def write(name):
        if os.getpid() != build and fate == "fails":
            raise OSError
        if os.getpid() != build and fate == "is killed":
            os.kill(os.getpid(), signal.SIGKILL)
        (tmp_path / name).write_text(str(os.getpid()))

    write_side_by_side(write, NAMES, workers=2)
    assert len({(tmp_path / name).read_text() for name in NAMES}) == writers
