"""Spares Sphinx the work that an edit to a page's wording cannot outdate, and shares the rest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment

from .side_by_side import write_side_by_side


class PagesThatChanged(StandaloneHTMLBuilder):
    """Sphinx also writes a page's parents. freshness.py asks for them when they have changed."""

    def write(
        self, missing: Iterable[str] | None, updated: Sequence[str], method: Any = "update"
    ) -> None:
        wanted = {*(self.env.found_docs if missing is None else missing), *updated}
        self.resolved: dict[str, nodes.document] = {}
        super().write(missing, updated, method)
        is_safe = all(extension.parallel_write_safe for extension in self.app.extensions.values())
        pages = [name for name in self.resolved if name in wanted]
        write_side_by_side(self._write_page, pages, self.config.course_workers if is_safe else 1)

    def write_doc(self, docname: str, doctree: nodes.document) -> None:
        self.resolved[docname] = doctree

    def _write_page(self, name: str) -> None:
        with _only_titles_of_other_pages(self.env, name):
            super().write_doc(name, self.resolved[name])

    def copy_static_files(self) -> None:
        """A change to any of them has emptied the folder."""
        if Path(self.outdir, ".buildinfo").exists():
            self.create_pygments_style_file()  # Links quote its checksum; the theme then alters it.
        else:
            super().copy_static_files()


@contextmanager
def _only_titles_of_other_pages(env: BuildEnvironment, name: str) -> Iterator[None]:
    """For each page's menu Sphinx would copy every heading of the book, and then drop them."""
    as_written, env.metadata = env.metadata, env.metadata.copy()
    for other in env.found_docs - {name, *env.toctree_includes}:
        env.metadata[other] = as_written[other] | {"tocdepth": 1}
    try:
        yield
    finally:
        env.metadata = as_written


def note_outline(app: Sphinx, doctree: nodes.document) -> None:
    """All that the numbers of figures, tables and equations rest on."""
    outline = [
        (node.tagname, node["ids"], node.parent["ids"])
        for node in doctree.findall(nodes.Element, include_self=False)
        if node["ids"] or isinstance(node, nodes.caption | nodes.title)
    ]
    outlines = vars(app.env).setdefault("course_outlines", {})
    if outlines.get(app.env.docname) != outline:
        outlines[app.env.docname], vars(app)["must_renumber"] = outline, True


def suspend_numbering(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx would load and walk every page, to arrive at the same numbers."""
    if not vars(app).get("must_renumber"):
        vars(app)["numbering"] = env.config.numfig, env.toc_fignumbers
        env.config.numfig = False
    return []


def resume_numbering(app: Sphinx, env: BuildEnvironment) -> list[str]:
    if numbering := vars(app).get("numbering"):
        env.config.numfig, env.toc_fignumbers = numbering
    return []


def setup(app: Sphinx) -> None:
    app.add_config_value("course_workers", 1, "")
    app.add_builder(PagesThatChanged, override=True)
    app.connect("doctree-read", note_outline, priority=990)
    app.connect("env-get-updated", suspend_numbering, priority=400)  # Sphinx numbers at 500.
    app.connect("env-get-updated", resume_numbering, priority=600)
