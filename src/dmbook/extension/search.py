"""Keeps each page's passages when it is written, for an index that takes the place of Sphinx's."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from ..export.passages import Passage, passages
from ..run.files import digest
from .freshness import rendered_of
from .internals import stop_indexing
from .project import course_of

STATIC = Path(__file__).parents[1] / "static"
LOADED_ON_USE = ("search.js", "search.css")


def _record(app: Sphinx, name: str) -> Path:
    return Path(app.doctreedir, f"{name}.passages.json")


def keep_passages(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    if page := course_of(app).pages.get(name):
        searched = not {"nosearch", "no-search"} & app.env.metadata[name].keys()
        found = passages(name, page.kind, context["body"]) if searched else []
        record = json.dumps([vars(passage) for passage in found])
        _record(app, name).write_text(record, "utf-8")


def passages_of(app: Sphinx) -> list[Passage]:
    """Of the pages that the course has now, whichever build wrote them."""
    records = (_record(app, name).read_text("utf-8") for name in course_of(app).pages)
    return [Passage(**fields) for record in records for fields in json.loads(record)]


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """It holds nothing of any page, but for the menu."""
    if rendered_of(app).shared_has_changed or not Path(app.outdir, "search.html").exists():
        yield "search", {}, "search.html"


def setup(app: Sphinx) -> None:
    version = digest([(STATIC / name).read_text("utf-8") for name in LOADED_ON_USE])[:8]
    attributes: dict[str, Any] = {"data-version": version}
    app.add_js_file("search-start.js", loading_method="defer", **attributes)
    app.connect("builder-inited", stop_indexing)
    app.connect("html-page-context", keep_passages, priority=900)
    app.connect("html-collect-pages", search_page)
