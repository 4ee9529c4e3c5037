"""Shares the writing of many pages among copies of this process.

Sphinx can do so too, but it may pass over a copy that failed, and waits for ever on one that was
killed. Here such a share is written again by the build itself, which then says what is wrong.
"""

import logging
import multiprocessing
import sys
from collections.abc import Callable

from sphinx.util.logging import suppress_logging

SMALLEST_SHARE = 8  # pages; fewer do not repay the copying


def write_side_by_side(write: Callable[[str], None], pages: list[str], workers: int) -> None:
    """Only what `write` leaves in files outlasts it."""
    can_fork = sys.platform == "linux"  # It is unsafe on other systems.
    count = max(min(workers, len(pages) // SMALLEST_SHARE), 1) if can_fork else 1
    own, *shares = (pages[first::count] for first in range(count))
    copies = [
        multiprocessing.get_context("fork").Process(target=_write_quietly, args=(write, share))
        for share in shares
    ]
    try:
        for copy in copies:
            copy.start()
        for page in own:
            write(page)
        for copy, share in zip(copies, shares, strict=True):
            copy.join()
            for page in share if copy.exitcode else []:
                write(page)
    finally:
        for copy in copies:
            if copy.is_alive():
                copy.kill()


def _write_quietly(write: Callable[[str], None], pages: list[str]) -> None:
    """The process fails on an error or a warning, and prints neither."""
    try:
        with suppress_logging() as said:
            for page in pages:
                write(page)
    except BaseException:
        sys.exit(1)
    sys.exit(any(record.levelno >= logging.WARNING for record in said.buffer))
