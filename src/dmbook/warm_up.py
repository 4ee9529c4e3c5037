"""What a process can do for the next build before it knows what has changed."""

import gc
import logging
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from .errors import CourseError
from .extension import PARTS

SLOW_IMPORTS = [
    "dmbook.build",
    "dmbook.extension.render",
    *(f"dmbook.extension.{part}" for part in PARTS),
    "PIL.PngImagePlugin",
    "myst_nb.sphinx_ext",
    "sphinx.builders.html",
    "sphinx.ext.autodoc",
    "sphinx.ext.intersphinx",
    "sphinx_book_theme",
    "sphinx_design.extension",
    "sphinx_thebe",
    "sphinxcontrib.bibtex",
]


def warm_up(root: Path) -> None:
    from sphinx.application import builtin_extensions

    from .extension.citations import format_ahead
    from .extension.freshness import what_it_draws_on
    from .run.cache import ResultCache
    from .source.course import load_course

    for module in (*builtin_extensions, *SLOW_IMPORTS):
        import_module(module)
    _compile_patterns()
    logging.root.setLevel(logging.WARNING)  # One of Pygments' styles has lowered it.
    # These remember by content, so what is edited meanwhile is read again.
    with suppress(CourseError, OSError):
        course, results = load_course(root), ResultCache(root)
        for page in course.runnable:
            results.get(page)
        for page in course.pages.values():
            repr(page)
            what_it_draws_on(page)
        for name in course.config.get("bibtex_bibfiles", []):
            format_ahead(root / name)
    gc.freeze()  # An extension searches all the objects that are not frozen.


def _compile_patterns() -> None:
    """These libraries build their tables at first use."""
    import nbformat
    from bs4 import BeautifulSoup
    from pygments.lexers import get_lexer_by_name
    from pygments.styles import get_all_styles

    for language in ("ipython3", "python"):
        list(get_lexer_by_name(language).get_tokens("x = f'{1}'"))
    list(get_all_styles())
    nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])  # as downloads are
    nbformat.v4.new_notebook(nbformat_minor=4)  # as Sphinx gets the pages
    BeautifulSoup("<p>&amp;</p>", "html.parser").select("p.a > b:not(#c)[d], e:has(f)")
