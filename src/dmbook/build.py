"""`course build`: one build at a time, in a work folder, published only when all is well."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import CourseError
from .run.files import folder_stamp
from .run.last_build import LastBuild
from .run.pages import Results, carried_files, remarks_on, try_pages
from .run.rendered import files_read, reusing_if_intact
from .run.watchdog import leaving_nothing_behind
from .saving import locked
from .source.course import Course, load_course
from .source.page import BROWSER_PYTHON

if TYPE_CHECKING:
    from .export.steps import Rendering

WORK = Path("_build", "sphinx")
DOCTREES = WORK / ".doctrees"


def build(root: Path, pages_only: bool = False, workers: int | None = None) -> Path:
    """Build the site into _build/html. After a failure, the last good site is still there."""
    site = root / "_build" / "html"
    with _alone(root):
        last = LastBuild(root, site, (pages_only, folder_stamp(root / BROWSER_PYTHON)))
        if not last.still_holds():
            with _rendering(root, workers) as done, _staging(root) as staged:
                if not pages_only:
                    _add_printed_book(done.course, staged)
            read = [page.source for page in done.course.pages.values()]
            read += files_read(root / DOCTREES)
            read += [name for result in done.results.values() for name in result.read]
            last.note(read, _report(done))
        print(last.report, end="")
    return site


def preview(root: Path, show: Callable[[Path], None]) -> None:
    """Build the pages. `show` gets the work folder once they are in it, and then the site."""
    with _alone(root), _rendering(root, None, lambda: show(root / WORK / "html")) as done:
        with _staging(root):
            pass
        print(_report(done), end="", flush=True)
        show(root / "_build" / "html")


def checked_course(root: Path) -> tuple[Course, Results]:
    """The course and its results, if its pages build. The site is left alone."""
    with _alone(root), _rendering(root, None) as done:
        return done.course, done.results


@contextmanager
def _alone(root: Path) -> Iterator[None]:
    folder = root / "_build"
    folder.mkdir(exist_ok=True)
    with locked(folder / "build.lock", "Another build is running in this folder; waiting for it."):
        if (folder / "html.old").exists() and not (folder / "html").exists():
            (folder / "html.old").rename(folder / "html")  # killed between _staging's two renames
        if (folder / "html" / ".git").exists():
            raise CourseError(
                "_build/html holds a git repository, and a build replaces that whole folder. "
                "Move the repository elsewhere, and copy the site into it after each build."
            )
        for leftover in ("html.new", "html.old"):
            shutil.rmtree(folder / leftover, ignore_errors=True)
        yield
        shutil.rmtree(folder / "html.old", ignore_errors=True)


@contextmanager
def _rendering(
    root: Path, workers: int | None, when_written: Callable[[], None] | None = None
) -> Iterator["Rendering"]:
    """Read, run, render and export. `when_written` is the preview's, which stops at a fault."""
    # Imported late, since a build with nothing to do needs none of this.
    from .export.steps import finish
    from .extension.render import render

    with leaving_nothing_behind(), _gathering() as faults:
        course = load_course(root, faults=None if when_written else faults)
        workers = workers or min(os.cpu_count() or 1, 8)
        results, failures = try_pages(course, workers)
        faults += failures
        if faults and when_written:
            raise CourseError
        writers = 1 if when_written else workers  # The preview's process may not fork.
        with reusing_if_intact(root / WORK):
            done = render(course, results, root / WORK / "html", faults, writers)
            if when_written:
                when_written()
            finish(done)
        yield done


@contextmanager
def _gathering() -> Iterator[list[str]]:
    """The build goes on past these faults, to find others. What stops it then may be their echo."""
    faults: list[str] = []
    try:
        yield faults
    except CourseError:
        if faults:
            raise CourseError("\n\n".join([*faults, "The site is unchanged."])) from None
        raise


@contextmanager
def _staging(root: Path) -> Iterator[Path]:
    """A copy of the rendered pages, which becomes the site at the end."""
    from .export.browser.app import BORROWED, share

    site, staged, previous = (root / "_build" / name for name in ("html", "html.new", "html.old"))

    def copy(source: str, target: str) -> None:
        is_borrowed = Path(target).relative_to(staged).as_posix().startswith(BORROWED)
        (share if is_borrowed else shutil.copyfile)(source, target)

    shutil.copytree(root / WORK / "html", staged, copy_function=copy)
    yield staged
    if site.exists():
        site.rename(previous)
    staged.rename(site)
    # Plain jupyter-book writes to _build/html too, and must not assume its pages are there.
    shutil.rmtree(site.with_name(".doctrees"), ignore_errors=True)


def _report(done: "Rendering") -> str:
    course, results = done.course, done.results
    lines = [*remarks_on(course, results), *done.remarks, *_unpublished(course, results)]
    return "".join(f"{line}\n" for line in lines)


def _unpublished(course: Course, results: Results) -> Iterator[str]:
    if course.left_out.sources:
        yield f"Not in _toc.yml, so not published: {', '.join(course.left_out.sources)}"
    for lab in course.labs:
        due = course.lab_deadline(lab.student).day
        if lab.student in course.marked_labs and lab.release and due and lab.release <= due:
            yield f"Take care: {lab.whole.source} is due on {due}, and is released on {lab.release}"
        if lab.held_back:
            until = "" if lab.release == date.max else f" until {lab.release}"
            files = ", ".join(carried_files(course, results, lab.student))
            carries = f". The student's notebook carries {files}" if files else ""
            yield f"Held back{until}: the solutions of {lab.whole.source}{carries}"


def _add_printed_book(course: Course, site: Path) -> None:
    from .export.printed import write_pdf_and_epub

    # Typst holds the whole book in memory; a fresh process does not hold Sphinx's too.
    process = ProcessPoolExecutor(1, mp_context=get_context("spawn"))
    try:
        process.submit(write_pdf_and_epub, course, site).result()
    except BrokenProcessPool:
        raise CourseError("Typesetting the PDF was killed, perhaps for lack of memory.") from None
    finally:
        process.shutdown(wait=False)
