"""Runs a job under bubblewrap, which shows it Python, its libraries and dmcourse, and no more."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Any
from zlib import crc32

import psutil

from .. import BUILDER
from ..errors import CourseError
from ..run.environment import INLINE_FIGURES, ONE_THREAD
from ..source.files import files_under
from .colab import colab_python

SCRIPT = Path(__file__).with_name("in_sandbox.py")
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
DISK = 200_000_000
MAX_PROCESSES = 32
START_UP_SECONDS = 600
HOW_TO_GET_IT = (
    "Students' code is only run in isolation, by bubblewrap. On Debian and Ubuntu, also under "
    "Windows' WSL 2, run: sudo apt install bubblewrap. On macOS, grade in a Linux virtual machine."
)

# Without its list of fonts, matplotlib would make one for every notebook.
ABOUT = """
import json, sys, sysconfig, matplotlib.font_manager
folders = sys.base_prefix, sysconfig.get_path("purelib"), matplotlib.get_cachedir()
print(json.dumps([*folders, sys.version_info[:2]]))
"""


@dataclass(frozen=True)
class Limits:
    seconds: int
    gigabytes: int


class Sandbox:
    def __init__(self, root: Path, module: Path, private: list[Path], limits: Limits) -> None:
        """`private` folders stay hidden even if they lie inside Python's or the system's."""
        if not (program := shutil.which("bwrap")):
            raise CourseError(HOW_TO_GET_IT)
        self.limits, self.stopping = limits, Event()
        python = colab_python(root)
        prefix, library, fonts, version = _about(python)
        self.python_version, libraries = tuple(version), [Path(library).resolve()]
        # All that could change a verdict, besides the checks.
        own_files = [*files_under(module), *files_under(SCRIPT.parent, "*.py")]
        installed = sorted(path.name for path in libraries[0].glob("*-info"))
        self.contents = version, installed, [crc32(file.read_bytes()) for file in own_files]
        shown = [*map(Path, SYSTEM), Path(prefix).resolve(), *libraries]
        # An installed builder holds a copy of the course.
        private = [p.resolve() for p in [*private, BUILDER, *(lib / "dmbook" for lib in libraries)]]
        mounts = {path: ["--ro-bind-try", path, path] for path in shown}
        for path in private:
            if path.exists() and any(map(path.is_relative_to, shown)):
                mounts[path] = (
                    ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path]
                )
        variables = {
            **ONE_THREAD,
            "LOKY_MAX_CPU_COUNT": "1",
            "HOME": "/tmp",
            "PATH": "/usr/bin:/bin",
            "MPLBACKEND": INLINE_FIGURES,  # It closes each figure when Colab would.
            "MPLCONFIGDIR": "/tmp/matplotlib",
            "PYTHONPATH": os.pathsep.join(["/course", *map(str, libraries)]),
            "PYTHONUTF8": "1",
            "PIP_NO_INDEX": "1",  # A notebook's own pip gives up at once.
        }
        command = [
            *(program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--proc", "/proc", "--dev", "/dev", "--size", DISK, "--tmpfs", "/dev/shm"),
            *("--size", DISK, "--tmpfs", "/tmp", "--dir", "/tmp/work", "--chdir", "/tmp/work"),
            *(word for path in sorted(mounts, key=lambda p: len(p.parts)) for word in mounts[path]),
            *("--ro-bind", module, "/course/dmcourse", "--ro-bind", SCRIPT, "/course/mark.py"),
            *(
                w
                for file in Path(fonts).glob("fontlist-*.json")
                for w in ("--ro-bind", file, f"/tmp/matplotlib/{file.name}")
            ),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *(python.resolve(), "/course/mark.py"),
        ]
        self.command, self.variables = list(map(str, command)), variables

    def run(self, job: dict[str, Any]) -> tuple[list[list[str]], str]:
        """What the job reported, and why it was ended if it did not end by itself."""
        memory = self.limits.gigabytes * 10**9
        job = job | {
            "memory": memory,
            "disk": DISK,
            "cell_seconds": max(self.limits.seconds // 3, 1),
        }
        with TemporaryFile() as given, TemporaryFile() as report, TemporaryFile() as errors:
            given.write(json.dumps(job).encode())
            given.seek(0)
            with subprocess.Popen(
                self.command,
                stdin=given,
                stdout=report,
                stderr=errors,
                env=self.variables,
                start_new_session=True,
            ) as process:
                try:
                    cause = self._watch(process, report, memory)
                finally:
                    process.kill()
            report.seek(0)
            errors.seek(0)
            events = _events(report.read(2_000_000))
            if ["ready"] not in events and not self.stopping.is_set():
                said = cause or errors.read(4000).decode(errors="replace").strip()
                mend = (
                    HOW_TO_GET_IT if said.startswith("bwrap:") else "Nothing was marked with them."
                )
                raise CourseError(
                    f"The lab's checks cannot be started in the sandbox: {said}\n{mend}"
                )
        return events, cause

    def _watch(self, process: "subprocess.Popen[bytes]", report: IO[bytes], memory: int) -> str:
        deadline, started = time.monotonic() + START_UP_SECONDS, False
        while not self.stopping.is_set():
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
                return ""
            if not started and os.fstat(report.fileno()).st_size:  # The student's time starts.
                deadline, started = time.monotonic() + self.limits.seconds, True
            if time.monotonic() > deadline:
                return f"it did not finish in {self.limits.seconds} s"
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process(process.pid).children(recursive=True)
                if len(family) > MAX_PROCESSES:
                    return f"it started over {MAX_PROCESSES} processes"
                if sum(member.memory_info().rss for member in family) > memory:
                    return f"it took over {self.limits.gigabytes} GB of memory"
        return "the marking was interrupted"


def _events(report: bytes) -> list[list[str]]:
    events = []
    for line in report.splitlines():
        with suppress(ValueError, RecursionError):  # such as a last line that was cut short
            if isinstance(event := json.loads(line), list) and event:
                events.append([str(part) for part in event])
    return events


def _about(python: Path) -> Any:
    done = subprocess.run([python, "-I", "-c", ABOUT], capture_output=True, text=True)
    if done.returncode:
        raise CourseError(
            f"{python.parents[1]} is broken. Delete it, and run again.\n{done.stderr}"
        )
    return json.loads(done.stdout)
