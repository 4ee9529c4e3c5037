"""Finds a page's fenced boxes, and refuses those that do not close where their author meant."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

PARSER = (
    MarkdownIt()
    .use(front_matter_plugin)
    .use(colon_fence_plugin)
    .use(myst_block_plugin)
    .disable(["inline", "html_block"])
)
INLINE = MarkdownIt().use(myst_role_plugin).disable(["html_inline", "entity"])
LANGUAGES = {"python", "r", "julia", "bash", "sql", "ojs"}  # Quarto writes them in braces.
# What these hold is not Markdown.
VERBATIM = {"", "code-cell", "raw-cell", "code", "code-block", "eval-rst", "math", "raw"}


class Slip(Exception):
    """A mistake at a line of a page's text, counted from 1."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


@dataclass(frozen=True)
class Fence:
    name: str  # the directive, in lower case; empty for a plain block of code
    argument: str
    content: str
    start: int  # it takes lines[start:end]
    end: int
    nested: bool  # in a list or a quotation


@cache
def tokens(text: str) -> list[Token]:
    return PARSER.parse(f"{text}\n")


@cache
def fences(text: str) -> list[Fence]:
    """The outermost fences. The list is shared, so do not change it."""
    return [_fence(token) for token in tokens(text) if token.type in ("fence", "colon_fence")]


def _fence(token: Token) -> Fence:
    assert token.map
    directive = re.match(r"\s*\{([^}]*)\}(.*)", token.info)
    name, argument = directive.groups() if directive else ("", token.info)
    start, end = token.map
    return Fence(name.strip().lower(), argument.strip(), token.content, start, end, token.level > 0)


def boxes(text: str) -> list[Fence]:
    """A lesson's boxes in a notebook's text. Jupyter shows any other fence as code or as words."""
    lines = text.split("\n")
    return [
        box
        for box in fences(text)
        if not box.nested
        and re.fullmatch(r"[\w:-]+", box.name)
        and box.name not in ("code-cell", "raw-cell")
        and (lines[box.start].lstrip().startswith(":") or box.name not in LANGUAGES)
    ]


@cache
def plain(markdown: str) -> str:
    """The words that a line of Markdown shows."""
    parts = INLINE.parseInline(markdown)[0].children or []
    return "".join(" " if part.type.endswith("break") else part.content for part in parts)


def literal(text: str) -> str:
    """Markdown that shows this text as it is, with its web addresses as links."""
    parts = re.split(r"(https?://[^\s<>]*[\w/])", " ".join(text.split()))
    return "".join(
        f"<{part}>" if n % 2 else re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part)
        for n, part in enumerate(parts)
    )


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def headings(text: str) -> Iterator[tuple[int, int, str]]:
    """The position, level and words of each heading."""
    found = tokens(text)
    for token, words in zip(found, found[1:], strict=False):
        if token.type == "heading_open" and token.map:
            yield token.map[0], int(token.tag[1]), words.content


def comment_lines(text: str) -> list[tuple[int, int]]:
    """Where an author's notes stand, which begin with %."""
    return [(t.map[0], t.map[1]) for t in tokens(text) if t.type == "myst_line_comment" and t.map]


def without(text: str, spans: list[tuple[int, int]]) -> str:
    """Blank out these lines, so that the others keep their numbers."""
    lines = text.split("\n")
    for start, end in spans:
        lines[start:end] = [""] * len(lines[start:end])
    return "\n".join(lines)


def without_boxes(text: str, name: str) -> str:
    return without(text, [(box.start, box.end) for box in fences(text) if box.name == name])


def check_fences(text: str, first_line: int = 1, outer: tuple[int, str] | None = None) -> None:
    for token in tokens(text):
        if token.type not in ("fence", "colon_fence"):
            continue
        box, marks = _fence(token), token.markup
        line, opening = first_line + box.start, marks + token.info.strip()
        if marks[0] == ":" and not box.name:
            raise Slip(line, _without_name(marks, box.argument))
        if box.content.count("\n") != box.end - box.start - 2:
            raise _unclosed(outer, opening) if outer else _unclosed((line, opening))
        if box.name not in VERBATIM:
            check_fences(box.content.removesuffix("\n"), line + 1, (line, opening))
        elif inner := re.search(rf"^ *{marks}+ *[{{\w].*", box.content, re.MULTILINE):
            raise _unclosed((line, opening), inner[0].strip())


def _without_name(marks: str, words: str) -> str:
    if name := re.search(r"[\w-]+", words):
        return f"a box needs its name in braces. Write {marks}{{{name[0].lower()}}}."
    return f"this {marks} closes nothing. A box that holds another needs more colons than it."


def _unclosed(box: tuple[int, str], inner: str = "") -> Slip:
    line, opening = box
    if not inner:
        return Slip(line, f"{opening} is never closed. End it with a line of the same marks.")
    return Slip(
        line,
        f"{opening} and the {inner} after it share one closing line. Close each of them; "
        "if one holds the other, give the outer one more marks.",
    )
