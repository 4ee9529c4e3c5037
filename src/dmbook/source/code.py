"""What can be told of a page's code without running it."""

import ast
import io
import symtable
import tokenize
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cache, lru_cache
from typing import NamedTuple

from .cells import Cell
from .document import Document
from .markup import Slip

# Magics whose argument is Python.
PYTHON_MAGICS = {"time", "timeit", "capture", "prun"}
SWITCHED_OFF = (["%%script", "false"], ["%%script", "true"], ["%%script", "echo"])


class Names(NamedTuple):
    """Those of the notebook that a piece of code mentions."""

    defined: set[str]
    used: set[str]


@lru_cache(256)  # The trees of a whole book take 40 MB.
def parse_cell(code: str) -> ast.Module:
    """A cell as IPython reads it: magics and shell commands become calls. Raises SyntaxError.

    The tree is shared, so do not change it.
    """
    with suppress(SyntaxError):
        return ast.parse(code)
    tree: ast.Module = _Unwrapped().visit(ast.parse(_as_python(code)))
    return tree


def _as_python(code: str) -> str:
    with suppress(SyntaxError):
        ast.parse(code)
        return code
    first, _, rest = code.lstrip().partition("\n")
    if first.startswith("%%") and first[2:].partition(" ")[0] in PYTHON_MAGICS:
        return "\n" + _as_python(rest)
    # Imported late, since it is slow and most courses hold only plain Python.
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(code))


class _Unwrapped(ast.NodeTransformer):
    """Puts the statement in place of `%time statement`."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        match node.value:
            case ast.Call(
                ast.Attribute(attr="run_line_magic"), [ast.Constant(magic), ast.Constant(str(code))]
            ) if magic in PYTHON_MAGICS:
                with suppress(SyntaxError):  # The magic has options, as in %prun -l 5 f().
                    return ast.parse(code).body or node
        return node


class _WithoutAwait(ast.NodeTransformer):
    """IPython allows await outside a function, and symtable does not."""

    def visit_Await(self, node: ast.Await) -> ast.AST:
        return self.generic_visit(node.value)


@cache
def comments(code: str) -> list[str]:
    """The words of each, in a cell that can be parsed."""
    found = tokenize.generate_tokens(io.StringIO(_as_python(code)).readline)
    return [token.string.strip("# ") for token in found if token.type == tokenize.COMMENT]


def parsed(cell: Cell) -> ast.Module:
    """The tree of a cell that has to be understood."""
    try:
        names(cell.source)
    except SyntaxError as error:
        raise Slip(
            cell.line, f"line {error.lineno} of this cell cannot be read as Python: {error.msg}."
        ) from None
    return parse_cell(cell.source)


@cache
def names(code: str) -> Names:
    """Raises SyntaxError."""
    try:
        scopes = [symtable.symtable(code, "<cell>", "exec")]
    except SyntaxError:  # It is not plain Python.
        plain = ast.unparse(_WithoutAwait().visit(deepcopy(parse_cell(code))))
        scopes = [symtable.symtable(plain, "<cell>", "exec")]
    sets, uses = set(), set()
    for scope in scopes:
        scopes += scope.get_children()
        shared = [symbol for symbol in scope.get_symbols() if symbol.is_global()]
        sets |= {s.get_name() for s in shared if s.is_assigned() or s.is_imported()}
        uses |= {s.get_name() for s in shared if s.is_referenced()}
    return Names(sets, uses)


def defined_in(cells: Iterable[Cell]) -> set[str]:
    return {name for cell in cells for name in names(cell.source).defined}


def _asserts(tree: ast.Module) -> bool:
    return any(
        isinstance(node, ast.Assert)
        or (isinstance(node, ast.Attribute) and node.attr.startswith("assert_"))
        for node in ast.walk(tree)
    )


@cache
def check_code(document: Document) -> None:
    core: set[str] = set()
    deep: set[str] = set()
    has_deeper_code = any(cell.deeper for cell in document.code)
    for cell in document.code:
        first, _, rest = cell.source.strip().partition("\n")
        switched_off = first.split()[:2] in SWITCHED_OFF
        skipped = switched_off or "skip-execution" in cell.tags
        try:
            if skipped and _asserts(parse_cell(rest if switched_off else cell.source)):
                raise Slip(cell.line, "this cell is never run, so its assertion proves nothing.")
            if not cell.exported or not has_deeper_code:
                continue
            sets, uses = names(cell.source)
        except SyntaxError:  # The run reports it. A student's lab is not run: see lab_slips.py.
            continue
        (deep if cell.deeper else core).update(sets)
        if not cell.deeper and (borrowed := uses & deep - core):
            raise Slip(
                cell.line,
                f"this cell uses {min(borrowed)}, which only a deeper box defines. Readers may "
                "skip the box: define it outside.",
            )
