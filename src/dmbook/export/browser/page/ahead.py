"""Runs in the browser before the kernel starts, and imports ahead of the reader.

Over half of an import there is compiling. So python.js keeps the bytecode for the next notebook.
"""

import logging
import site
import sys
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TextIO
from warnings import catch_warnings
from zipfile import ZipFile

BYTECODE = "/tmp/bytecode"
PACKAGES = Path(site.getsitepackages()[0])
# In PEP 552's header. A library's files get new dates at each start, and are the same files.
UNCHECKED = b"\x01"
MOST_WRITES = 2000  # print() makes two

# Python's own library comes in an archive, and what is imported from one leaves no bytecode.
ARCHIVE = next(entry for entry in sys.path if entry.endswith(".zip"))
ZipFile(ARCHIVE).extractall(PACKAGES / "standard-library")
sys.path[sys.path.index(ARCHIVE)] = str(PACKAGES / "standard-library")
# Not her own modules, nor what she installs later: those may change.
LIBRARIES = [Path(BYTECODE + str(path)) for path in PACKAGES.iterdir()]

sys.dont_write_bytecode, sys.pycache_prefix = False, BYTECODE
# Each look into her folder is a round trip to the page, so imports try it last.
sys.path.sort(key=lambda folder: folder == "")
# It would announce at every start that it is building its cache.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


class Limited:
    """A stream that shows only so much of one cell. An endless print would freeze the page."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.writes = stream, 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes <= MOST_WRITES:
            self.stream.write(text)
        elif self.writes == MOST_WRITES + 1:
            self.stream.write("\n[The rest of what this cell prints is not shown.]\n")
        return len(text)

    def reset(self, *_: object) -> None:
        self.writes = 0

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


def notice_new_modules(*_: object) -> None:
    """Python lists a folder again when its date changes, and the dates of her folders never do."""
    for folder in [folder for folder in sys.path_importer_cache if folder.startswith("/drive")]:
        del sys.path_importer_cache[folder]


def begin() -> None:
    shell = import_module("IPython").get_ipython()
    shell.Completer.use_jedi = False  # It is not loaded.
    shell.events.register("pre_run_cell", notice_new_modules)
    for name in ("stdout", "stderr"):
        setattr(sys, name, limited := Limited(getattr(sys, name)))
        shell.events.register("pre_run_cell", limited.reset)


def import_quietly(name: str) -> None:
    # Her own cell will show an error. mlxtend would turn on warnings, under every later cell.
    with suppress(Exception), catch_warnings():
        import_module(name)


def new_bytecode() -> bytes | None:
    """All of it as a ZIP file, if any was not there at the start."""
    sys.dont_write_bytecode = True
    files = {file: file.read_bytes() for folder in LIBRARIES for file in folder.rglob("*.pyc")}
    if all(code[4:5] == UNCHECKED for code in files.values()):
        return None
    with ZipFile(packed := BytesIO(), "w") as archive:
        for file, code in files.items():
            archive.writestr(str(file.relative_to(BYTECODE)), code[:4] + UNCHECKED + code[5:])
    return packed.getvalue()
