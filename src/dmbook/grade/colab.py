"""The Python with Colab's library versions, in which hand-ins are marked and notebooks tested.

`python -m dmbook.grade.colab` makes it, or brings it up to date.
"""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from ..errors import CourseError
from ..source.files import read_text
from ..template import course_parts

VERSIONS, ADDED = "colab-versions.txt", "libraries.txt"
FOLDER, PYTHON = ".venv-colab", "3.13"


def colab_python(root: Path) -> Path:
    """Made on first use. COLAB_ENVIRONMENT names one that is taken as it is."""
    if given := os.environ.get("COLAB_ENVIRONMENT"):
        if not _python_in(Path(given)).exists():
            raise CourseError(f"COLAB_ENVIRONMENT: {given} is not a Python environment.")
        return _python_in(Path(given).absolute())
    folder, chosen = root / FOLDER, os.environ.get("COLAB_PYTHON", "")
    lists = [root / VERSIONS if (root / VERSIONS).is_file() else course_parts()[VERSIONS]]
    lists += root.glob(ADDED)
    wanted, ready = "".join(map(read_text, lists)), folder / "ready"
    (root / "_build").mkdir(exist_ok=True)
    with FileLock(root / "_build" / "colab.lock"):
        if not (_python_in(folder).exists() and ready.is_file() and read_text(ready) == wanted):
            print(f"Installing Colab's library versions into {folder}.", flush=True)
            _install(folder, chosen, lists)
            ready.write_text(wanted, "utf-8")
    return _python_in(folder)


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _install(folder: Path, chosen: str, lists: list[Path]) -> None:
    (folder / "ready").unlink(missing_ok=True)
    if not _python_in(folder).exists():
        failure = _uv("venv", "--clear", "--python", chosen or PYTHON, folder)
        if failure and not chosen:
            print(f"Colab's Python {PYTHON} is not to be had, so this one stands in for it.")
            failure = _uv("venv", "--clear", "--python", sys.executable, folder)
        if failure:
            raise CourseError(f"{folder} cannot be made:\n{failure}")
    files = [word for path in lists for word in ("--requirement", path)]
    if failure := _uv("pip", "install", "--python", folder, *files):
        raise CourseError(
            f"Colab's libraries cannot be installed. That needs a network.\n{failure}"
        )
    # The sandbox cannot keep bytecode. uv would also compile the libraries' own tests.
    compiling = ["-m", "compileall", "-qq", "-j0", "-x", r"\btests\b", "."]
    subprocess.run([_python_in(folder), "-I", *compiling], cwd=folder)


def _uv(*arguments: str | Path) -> str:
    """What it said, if it failed."""
    variables = {"UV_SYSTEM_CERTS": "1"} | dict(os.environ)  # as a campus's proxy needs
    command = [find_uv_bin(), *map(str, arguments), "--quiet"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    return (done.stderr.strip() or "uv failed") if done.returncode else ""


if __name__ == "__main__":
    colab_python(Path.cwd())
