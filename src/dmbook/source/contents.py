"""Reads _toc.yml: which files are published, in which order and in which block."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from sphinx_external_toc.api import SiteMap
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from ..errors import CourseError
from .document import read_document
from .files import read_text, without_suffix

FILE = "_toc.yml"
SUFFIXES = (".md", ".ipynb")


@dataclass(frozen=True)
class Entry:
    name: str
    source: str
    depth: int
    block: int | None


def read_contents(root: Path) -> list[Entry]:
    site_map = read_site_map(root)
    numbers = _numbers(_chapters(site_map))
    return list(_walk(root, site_map, site_map.root.docname, 0, None, numbers))


def read_site_map(root: Path) -> SiteMap:
    """Without a block marked `gives_way` whose number the course has given to another.

    A new block reaches a fork through a merge. The fork's own block of that number must keep the
    number, and with it its labels, its lab and what the settings say of them.
    """
    site_map = _parse(root)
    chapters = _chapters(site_map)
    offered = [chapter for chapter in chapters if _gives_way(root, chapter)]
    taken = _numbers([chapter for chapter in chapters if chapter not in offered]).values()
    unwanted = [chapter for chapter, number in _numbers(offered).items() if number in taken]
    for part in site_map.root.subtrees:
        part.items = [item for item in part.items if item not in unwanted]
    return site_map


def _gives_way(root: Path, chapter: str) -> bool:
    # A page that is faulty or is no .md file is dealt with when all the pages are read.
    with suppress(CourseError, OSError):
        return bool(read_document(root, f"{chapter}.md").front_matter.get("gives_way"))
    return False


@cache
def _loaded(text: str) -> Any:
    return yaml.safe_load(text)


def _parse(root: Path) -> SiteMap:
    try:
        return parse_toc_data(_loaded(read_text(root / FILE)))
    except (MalformedError, yaml.YAMLError) as error:
        raise CourseError(
            f"{FILE} cannot be read: {error}\nList each page once, as `- file: book/01-name/page`, "
            "under `chapters:` or `sections:`, and leave no `sections:` without pages."
        ) from None


def _chapters(site_map: SiteMap) -> list[str]:
    return [
        file
        for part in site_map.root.subtrees
        for file in part.files()
        if part.numbered or site_map[file].subtrees
    ]


def _numbers(chapters: list[str]) -> dict[str, int]:
    """A block keeps the number of its folder, so that dropping one renumbers no other."""
    numbers: dict[str, int] = {}
    for chapter in chapters:
        found = re.search(r"(?:^|/)(\d+)[-_][^/]*/[^/]*$", chapter)
        if found and not chapter.startswith("labs/") and int(found[1]) not in numbers.values():
            numbers[chapter] = int(found[1])
    for chapter in chapters:
        numbers.setdefault(chapter, max(numbers.values(), default=0) + 1)
    return numbers


def _walk(
    root: Path, site_map: SiteMap, file: str, depth: int, block: int | None, numbers: dict[str, int]
) -> Iterator[Entry]:
    block = numbers.get(file, block)
    name = without_suffix(file)
    stem = "book/index" if name == "index" else name
    suffixes = [file.removeprefix(name)] if file != name else SUFFIXES
    found = [stem + suffix for suffix in suffixes if (root / (stem + suffix)).is_file()]
    if not found:
        raise CourseError(f"{FILE} lists {file}, but {stem}{suffixes[0]} does not exist.")
    yield Entry(name, found[0], depth, block)
    for child in site_map[file].child_files():
        yield from _walk(root, site_map, child, depth + 1, block, numbers)
