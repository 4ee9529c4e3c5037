"""Finishes each page's body, and gives a page with code its buttons."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx

from ..export.browser.app import run_address
from ..export.browser.needs import needs_of
from ..export.notebooks import CELL_CLASS
from ..export.plain_html import CODE_BLOCK
from ..source.page import Page
from .entries import add_alphabets
from .light_pages import lay_out_in_steps, load_pictures_late
from .menu import mark_subtitle
from .project import course_of, current_page
from .tidy_html import tidy

# Names, operators and spaces have the text's own colour, and would be most of a page's elements.
PLAIN_TOKEN = re.compile(r'<span class="(?:n|nn|nb|o|p|w)">([^<]*)</span>')


def identify_cells(app: Sphinx, doctree: nodes.document) -> None:
    cells = current_page(app.env).document.cells
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") == "cell_code":
            node["classes"].append(f"{CELL_CLASS}{cells[node['cell_index']].line}")


def finish_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    page = course_of(app).pages.get(name)
    if page is None:
        return
    # Coloured code is most of a page's elements, so it stays out of the slow parser.
    code = [PLAIN_TOKEN.sub(r"\1", block[2]) for block in CODE_BLOCK.finditer(context["body"])]
    body = BeautifulSoup(CODE_BLOCK.sub(r"\1</pre>", context["body"]), "html.parser")
    tidy(body)
    add_alphabets(body)
    if name == app.config.root_doc and body.h1:
        mark_subtitle(body.h1)
        body.h1["class"] = "course-title"
    if page.kind != "deck":  # A slide is needed at once.
        load_pictures_late(body)
        lay_out_in_steps(body)
    if page.has_notebook:
        body.select("h1")[0].insert_after(_actions(app, body, page, context["pathto"]))
    if body.select_one(".explorable"):
        app.add_js_file("explorable.js", loading_method="defer")
        app.add_css_file("explorable.css", priority=800)
    finished = CODE_BLOCK.sub(lambda block: block[1] + code.pop(0), str(body))
    context["body"] = re.sub(rf" {CELL_CLASS}\d+(?= docutils container)", "", finished)
    if page.has_notebook:
        _kept_body(app, name).write_bytes(finished.encode())


def _actions(app: Sphinx, body: BeautifulSoup, page: Page, path_to: Callable[..., str]) -> Tag:
    row = body.new_tag("p", attrs={"class": "page-actions"})
    needs = needs_of(course_of(app), page)
    if not needs.lacking:
        address, query = run_address(page)
        row.append(body.new_tag("a", href=path_to(address, 1) + query, string="Run in the browser"))
    if repository := course_of(app).repository:
        colab = repository.colab_url(page.download_address)
        row.append(body.new_tag("a", href=colab, string="Open in Colab"))
    download = path_to(quote(page.download_address), 1)
    row.append(body.new_tag("a", href=download, download="", string="Download notebook"))
    for other in course_of(app).pages.values():
        if other.source == page.source and {other.kind, page.kind} == {"lab", "solutions"}:
            label = "Solutions" if other.kind == "solutions" else "Back to the lab"
            row.append(body.new_tag("a", href=path_to(other.name), string=label))
    if needs.remark:
        row.append(body.new_tag("small", string=needs.remark))
    return row


def _kept_body(app: Sphinx, name: str) -> Path:
    """In a file, since another process may write the page."""
    return Path(app.doctreedir, f"{name}.body.html")


def take_notebook_bodies(app: Sphinx) -> dict[str, str]:
    """Of the pages with code that this build has written."""
    bodies = {}
    for name, page in course_of(app).pages.items():
        if page.has_notebook and (file := _kept_body(app, name)).exists():
            bodies[name] = file.read_bytes().decode()
            file.unlink()
    return bodies


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", identify_cells)
    app.connect("html-page-context", finish_page, priority=600)
