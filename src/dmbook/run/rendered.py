"""Decides what Sphinx must render again, so that an incremental build gives what a clean one would.

Sphinx trusts modification times, forgets a warning once it has given it, and does not rewrite a
page when something that it quotes from another page changes. So a record holds a digest of each
page's inputs, and one of all that pages can quote. Entries leave the record before their work
starts, and return only after a build without warnings.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import CourseError
from ..source.files import files_under
from .files import digest, folder_stamp, last_change, reopened, state

FRAME, SHARED, UNFINISHED = "what every page rests on", "what pages quote", "unfinished"
READ = "read.json"


class Rendered:
    def __init__(self, doctrees: Path) -> None:
        doctrees.mkdir(parents=True, exist_ok=True)
        self.doctrees, self.file = doctrees, doctrees / "fresh.json"
        self.environment, self.last_good = doctrees / "environment.pickle", doctrees / "good.pickle"
        self.record: dict[str, str]
        self.record, self.started = reopened(self.file)
        self.read: set[Path] = set()
        self.pending: dict[str, tuple[str, list[Path]]] = {}

    def begin(self, frame: object, paths: Iterable[Path], output: list[Path]) -> None:
        """Start afresh if the frame has changed, and otherwise from the last build that passed."""
        files = [
            file for path in paths for file in (files_under(path) if path.is_dir() else [path])
        ]
        self.note(FRAME, frame, files)
        if not self.is_fresh(FRAME, frame, files):
            for folder in [self.doctrees, *output]:
                shutil.rmtree(folder, ignore_errors=True)
            self.doctrees.mkdir()
            self.record = {}
        elif UNFINISHED in self.record:  # A failed build can lose labels, as when one stood twice.
            shutil.copyfile(self.last_good, self.environment)
        self.last_shared = self.record.pop(SHARED, None)
        self.record[UNFINISHED] = "yes"
        self._save()

    def is_fresh(self, name: str, inputs: object, files: list[Path]) -> bool:
        self.read.update(files)
        return self.record.get(name) == _fingerprint(inputs, files)

    def withdraw(self, names: Iterable[str]) -> None:
        for name in names:
            self.record.pop(name, None)
        self._save()

    def note(self, name: str, inputs: object, files: list[Path]) -> None:
        self.read.update(files)
        self.pending[name] = _fingerprint(inputs, files), files

    def note_shared(self, tables: object, files: list[Path]) -> None:
        self.pending[SHARED] = _fingerprint(tables, files), []  # These files are the build's own.

    @property
    def shared_has_changed(self) -> bool:
        return self.pending[SHARED][0] != self.last_shared

    def confirm(self) -> None:
        for name, (fingerprint, files) in self.pending.items():
            steady = all(last_change(file) < self.started for file in files)
            self.record[name] = fingerprint if steady else "changed during the build"
        shutil.copyfile(self.environment, self.last_good)
        (self.doctrees / READ).write_text(json.dumps(sorted(map(str, self.read))), "utf-8")
        del self.record[UNFINISHED]
        self._save()

    def _save(self) -> None:
        self.file.write_text(json.dumps(self.record), "utf-8")


def files_read(doctrees: Path) -> list[str]:
    """Those that the last rendering rested on, besides the pages' own text."""
    names: list[str] = json.loads((doctrees / READ).read_text("utf-8"))
    return names


def _fingerprint(inputs: object, files: list[Path]) -> str:
    return digest(inputs, [(file.name, state(file)) for file in files])


@contextmanager
def reusing_if_intact(work: Path) -> Iterator[None]:
    """Reuse Sphinx's work folder only if it is exactly as an uninterrupted build left it."""
    stamp = work.with_suffix(".stamp")
    if not stamp.exists() or stamp.read_bytes() != folder_stamp(work).encode():
        shutil.rmtree(work, ignore_errors=True)
    stamp.unlink(missing_ok=True)
    try:
        yield
    except CourseError:
        stamp.write_bytes(folder_stamp(work).encode())
        raise
    stamp.write_bytes(folder_stamp(work).encode())
