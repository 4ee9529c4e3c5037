"""Has Sphinx render the pages, and hands what it made to the steps that follow."""

import logging
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import FileSystemBytecodeCache
from jupyter_book.config import get_final_config
from pybtex.exceptions import PybtexError
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.jinja2glue import BuiltinTemplateLoader
from sphinx.util.console import color_terminal, nocolor
from sphinx.util.docutils import docutils_namespace, patch_docutils

from ..errors import CourseError
from ..export.steps import Rendering, finish
from ..run.pages import Results
from ..source.course import Course
from .freshness import rendered_of
from .html import take_notebook_bodies
from .internals import results_folder
from .messages import remarks_of
from .project import course_of, results_of
from .search import passages_of
from .study import practice_files


def render(
    course: Course, results: Results, site: Path, faults: list[str], workers: int
) -> Rendering:
    """Earlier `faults` stop the build too, but only once the pages have shown theirs."""
    if not color_terminal():
        nocolor()
    try:
        with patch_docutils(None), docutils_namespace():
            app = _sphinx(course, results, site, workers)
            if faults:
                _hide_consequences(course, faults)
            app.build()
    except (SphinxError, PybtexError) as error:
        cause = getattr(error, "orig_exc", None) or error.__cause__ or error
        if isinstance(cause, PybtexError):
            raise CourseError(f"{cause.filename or 'The bibliography'}: {cause}") from None
        if isinstance(cause, OSError):  # such as a full disk, which gets one line
            raise cause from None
        raise
    if faults or app.statuscode:
        raise CourseError("The build failed for the reasons above. The site is unchanged.")
    return _rendering(app)


def _sphinx(course: Course, results: Results, site: Path, workers: int) -> Sphinx:
    settings, _ = get_final_config(
        user_yaml=course.root / "_config.yml",
        cli_config={
            "external_toc_path": (course.root / "_toc.yml").as_posix(),
            "latex_individualpages": False,
        },
        sourcedir=course.root,
    )
    savings = [f"{__package__}.{name}" for name in ("numbered_links", "rewording")]
    settings["extensions"] = [*settings["extensions"], *savings]
    settings["template_bridge"] = f"{__name__}.CompiledTemplates"
    settings["course_workers"] = workers
    # As a function, since Sphinx spells out its settings for a log that nobody reads.
    settings["course_given"] = lambda: (course, results)
    return Sphinx(
        srcdir=course.root,
        confdir=None,
        outdir=site,
        doctreedir=site.with_name(".doctrees"),
        buildername="html",
        confoverrides=settings,
        status=None,
        warning=sys.stderr,
        warningiserror=True,
        keep_going=True,
    )


class CompiledTemplates(BuiltinTemplateLoader):
    """The theme's templates are compiled once, and not in every build."""

    def init(self, builder: Any, theme: Any = None, dirs: Any = None) -> None:
        super().init(builder, theme, dirs)
        (folder := Path(builder.doctreedir, "templates")).mkdir(exist_ok=True)
        self.environment.bytecode_cache = FileSystemBytecodeCache(str(folder))


def _hide_consequences(course: Course, faults: list[str]) -> None:
    """A faulty page has no labels, figures or results to quote, which is no second fault."""
    sources = {page.source for page in course.pages.values()}
    faulty = [name for name in sources if any(fault.startswith(f"{name}:") for fault in faults)]
    held = "".join((course.root / name).read_text("utf-8", "replace") for name in faulty).lower()

    def is_a_fault_of_its_own(record: logging.LogRecord) -> bool:
        if str(getattr(record, "subtype", "")).startswith("glue"):
            return False
        return not any(name in held for name in record.getMessage().lower().split("'")[1::2])

    for handler in logging.getLogger("sphinx").handlers:
        handler.addFilter(is_a_fault_of_its_own)


def _rendering(app: Sphinx) -> Rendering:
    course = course_of(app)
    pictures = {name: course.root / file for file, (_, name) in app.env.images.items()}
    for drawn in results_folder(app.env).glob("*.png"):
        if drawn.name not in pictures:
            drawn.unlink()
    return Rendering(
        course,
        results_of(app),
        Path(app.outdir),
        take_notebook_bodies(app),
        pictures,
        {name: course.root / file for file, (_, name) in app.env.dlfiles.items()},
        [*practice_files(course).values(), *_extra_files(app)],
        remarks_of(app),
        cache(lambda: passages_of(app)),
        rendered_of(app).confirm,
    )


def _extra_files(app: Sphinx) -> Iterator[str]:
    for extra in (Path(app.srcdir, name) for name in app.config.html_extra_path):
        yield extra.name
        yield from (file.relative_to(extra).as_posix() for file in extra.rglob("*"))


def finish_for_jupyter_book(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        finish(_rendering(app))


def setup(app: Sphinx) -> None:
    """Only under plain Jupyter Book, which knows nothing of the steps that follow Sphinx."""
    app.connect("build-finished", finish_for_jupyter_book, priority=900)
