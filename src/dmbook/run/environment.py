"""The environment variables that a page's kernel sees."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from functools import cache

from ..source.cells import Cell

# One thread a notebook keeps the cores free for others, and sums in one order.
ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ["OMP", "OPENBLAS", "MKL", "NUMBA"]},
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
# How programs are found and the network is reached, and the mark of run/watchdog.py.
OF_THE_MACHINE = [
    *("PATH", "HOME", "USER*", "SHELL", "LANG", "LC_*", "XDG_*", "*LD_LIBRARY_PATH", "OPENBLAS_*"),
    *("SYSTEM*", "WINDIR", "COMSPEC", "PATHEXT", "*APPDATA", "PROGRAM*", "PROCESSOR_*"),
    *("*_PROXY", "SSL_*", "*_CA_BUNDLE", "HF_*", "CONDA_*", "DMCOURSE_*", "COURSE_*"),
    "PYTHONDONTWRITEBYTECODE",
]
INLINE_FIGURES = "module://matplotlib_inline.backend_inline"
FIXED = {
    **ONE_THREAD,
    "PYTHONUTF8": "1",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # older kernels print a notice otherwise
    "MPLBACKEND": INLINE_FIGURES,
    "PIP_DRY_RUN": "1",  # for an install inside a script
}


def variables_named_in(cells: Sequence[Cell]) -> dict[str, str]:
    """A page sees these too, and runs again when they change. It never sees any other."""
    words = _words("\n".join(cell.source for cell in cells))
    return {name: os.environ[name] for name in sorted(words.intersection(os.environ))}


@cache
def _words(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w\w+", code))


def environment_for(cells: Sequence[Cell]) -> dict[str, str]:
    of_the_machine = {
        name: value
        for name, value in os.environ.items()
        if any(fnmatch(name.upper(), pattern) for pattern in OF_THE_MACHINE)
    }
    return of_the_machine | variables_named_in(cells) | FIXED
