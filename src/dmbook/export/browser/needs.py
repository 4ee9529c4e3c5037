"""Whether a page's notebook runs in the browser, told from what its code imports and calls."""

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ...source.cells import CHECK_SETUP, Cell
from ...source.code import parse_cell
from ...source.course import Course
from ...source.page import Page
from ...source.spelling import joined
from .libraries import libraries_of
from .runtime import makers_packages

# A browser starts no other program, and has no windows or terminal.
NO_USE = {"subprocess", "multiprocessing", "tkinter", "turtle", "curses"}
SHELL = "a shell"
NOT_RUN = {"skip-execution", "raises-exception", "mistake", "alternative"}


@dataclass(frozen=True)
class Needs:
    lacking: list[str]  # what it cannot do without, and the browser does not have
    left_out: list[str]  # what the browser does not have, and it asks for under `try` or `if`
    packages: set[str]  # those of the browser's that it imports
    imports: list[str]  # in order, and only those that its reader may see

    @property
    def remark(self) -> str:
        if self.lacking:
            return f"This notebook does not run in the browser: it needs {joined(self.lacking)}."
        if self.left_out:
            return f"In the browser, the parts that need {joined(self.left_out)} are left out."
        return ""


def needs_of(course: Course, page: Page, with_copy: bool = True) -> Needs:
    if page.needs_network:
        return Needs(["a network"], [], set(), [])
    modules = libraries_of(course, with_copy).modules
    folder, visible = course.root / page.document.folder, list(page.document.code)
    everything = visible
    if page.kind in ("lab", "solutions"):  # Its checks are packed, and import what they like.
        lab = course.lab_of(page)
        everything = list(lab.whole.code)
        visible += [c for c in everything if c.tags & {"check", CHECK_SETUP} and not lab.form_only]

    used = [(name.partition(".")[0], is_sure) for name, is_sure in _used(everything, folder)]
    absent = {name for name, _ in used if name not in modules and _is_absent(name)}
    lacking = {name for name, is_sure in used if is_sure} & absent
    imports = [name for name, _ in _used(visible, folder) if name.partition(".")[0] in modules]
    packages = {modules[name] for name, _ in used if name in modules}
    return Needs(sorted(lacking), sorted(absent - lacking), packages, list(dict.fromkeys(imports)))


def _is_absent(name: str) -> bool:
    """What is not installed here either is one of the course's files, since the page has run."""
    if name in {*NO_USE, SHELL} or any(
        name in each["imports"] for each in makers_packages().values()
    ):
        return True
    return name not in {*sys.stdlib_module_names, "__main__"} and find_spec(name) is not None


def _used(cells: Iterable[Cell], folder: Path) -> Iterator[tuple[str, bool]]:
    """Each module, also of the helpers beside the page, and whether it is imported in any case."""
    sources = [(cell.source, True) for cell in cells if cell.exported and not cell.tags & NOT_RUN]
    helpers = set()
    for source, is_reached in sources:
        for name, is_sure in _imported_by(source, is_reached):
            helper = folder / f"{name.replace('.', '/')}.py"
            if not helper.is_file():
                yield name, is_sure
            elif helper not in helpers:
                helpers.add(helper)
                sources.append((helper.read_text("utf-8-sig", errors="replace"), is_sure))


@cache
def _imported_by(source: str, is_reached: bool) -> list[tuple[str, bool]]:
    try:
        return list(_walk(parse_cell(source), is_reached))
    except SyntaxError:  # A starter may have gaps.
        return []


def _walk(node: ast.AST, is_sure: bool) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Import(names):
            yield from ((alias.name, is_sure) for alias in names)
        case ast.ImportFrom(str(module), level=0):
            yield module, is_sure
        case ast.Attribute(ast.Call(ast.Name("get_ipython")), "system" | "getoutput"):  # !ls
            yield SHELL, is_sure
    for child in ast.iter_child_nodes(node):
        yield from _walk(child, is_sure and not isinstance(node, ast.Try | ast.If))
