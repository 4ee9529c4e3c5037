"""Keeps what was made for print under what it was made from, and by which tools."""

import gzip
import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...run import charts
from ...run.cache import libraries
from ...run.files import digest
from ...source import code, tex
from ...source.files import files_under
from .. import plain_html

TOOLS = [
    *files_under(Path(__file__).parent),
    *(Path(str(m.__file__)) for m in (charts, plain_html, code, tex)),
]


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Store:
    def __init__(self, root: Path) -> None:
        self.folder = root / "_build" / "cache" / "print"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.tools = digest(libraries(), [checksum(file.read_bytes()) for file in TOOLS])
        self.used: set[Path] = set()

    def get(self, key: object, make: Callable[[], bytes]) -> bytes:
        self.used.add(file := self.folder / f"{digest(self.tools, key)}.gz")
        with suppress(FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
            if content := gzip.decompress(file.read_bytes()):  # gzip's checksum shows any damage
                return content
        content = make()
        file.write_bytes(gzip.compress(content, 1, mtime=0))
        return content

    def drop_unused(self) -> None:
        for file in set(self.folder.iterdir()) - self.used:
            file.unlink()
