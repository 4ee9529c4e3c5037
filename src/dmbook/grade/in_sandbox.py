"""Runs one student's cells and the instructor's checks. This script runs inside the sandbox.

It reads its job from standard input, and writes one line of JSON for each thing that happens.
"""

import ast
import builtins
import importlib
import io
import json
import os
import random
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

import dmcourse
from dmcourse import checks

HELPERS = ("check", "expect", "close", "attempted")


class TooSlow(BaseException):
    """Not an Exception, so that a student's own `except` lets it through."""


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:  # %matplotlib asks for it
        pass

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        pass


class StatementByStatement(ast.NodeTransformer):
    """Puts each statement of a cell, and each name of an import, under `Session.going_on`."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        body: list[ast.stmt] = []
        for node in cell.body:
            parts: list[ast.stmt] = [node]
            if isinstance(node, ast.Import):
                parts = [ast.Import([name]) for name in node.names]
            elif isinstance(node, ast.ImportFrom):
                if node.module == "__future__":
                    body.append(node)
                    continue
                parts = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
            guard = ast.withitem(ast.Call(ast.Name("_going_on", ast.Load()), [], []))
            body += [ast.copy_location(ast.With([guard], [part]), node) for part in parts]
        return ast.Module(body, [])


@contextmanager
def within(seconds: int) -> Iterator[None]:
    """A check may be called from a cell, whose own time stands still meanwhile."""

    def stop(*_: object) -> None:
        raise TooSlow(f"it did not finish in {seconds} s")

    signal.signal(signal.SIGALRM, stop)
    left = signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(left)


class Session:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.shell = job, Shell.instance()
        self.output = os.fdopen(os.dup(1), "w", buffering=1)
        self.verdicts: dict[str, str] = {}
        self.cell, self.import_failed = "", False

    def report(self, *event: str) -> None:
        print(json.dumps(event), file=self.output)

    def prepare(self) -> None:
        exec(self.job["files"], self.shell.user_ns)
        sys.path.insert(0, "")
        for exercise in self.job["exercises"].values():
            if exercise["setup"]:
                checks.load_check(exercise["setup"], exercise["check"])
        # Students import a copy of their own, so that changing it changes no verdict.
        # Its calls only tell us which exercise to judge now.
        del sys.modules[checks.__name__], vars(dmcourse)["checks"]
        calls = {
            "run_check": lambda id, *_: self.reach(id),
            "check": lambda f: self.reach(f.__name__),
        }
        vars(importlib.import_module(checks.__name__)).update(calls)
        vars(builtins).update(run_check=calls["run_check"], _going_on=self.going_on)
        self.shell.ast_transformers.append(StatementByStatement())
        assert self.shell.display_formatter
        self.shell.display_formatter.active_types = ["text/plain"]  # No figure need be drawn.

    def run(self) -> None:
        luck = fix_luck(self.job["seed"])
        for number, code, check in self.job["cells"]:
            self.cell = number
            self.report("at", f"cell {self.cell}")
            with within(self.job["cell_seconds"]):
                done = self.shell.run_cell(code, silent=True)
            if error := done.error_before_exec or done.error_in_exec:
                self.report_error(error)
            self.reach(check)
        for id in self.job["exercises"]:
            self.judge(id)
        if luck != state_of_luck():
            self.report("random")
        self.report("done")

    def report_error(self, error: BaseException) -> None:
        self.report("error", self.cell, f"{type(error).__name__}: {error}"[:300])

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """A failed import costs the statements that need it, and not the rest of their cells."""
        try:
            yield
        except (ImportError, NameError) as error:
            self.import_failed |= isinstance(error, ImportError)
            if not self.import_failed:
                raise
            self.report_error(error)

    def reach(self, id: str) -> None:
        """The notebook is at this check. Earlier ones whose cells are gone are judged here too."""
        order = list(self.job["exercises"])
        for other in order[: order.index(id) + 1] if id in order else []:
            if other == id or other not in self.verdicts:
                self.judge(other)

    def judge(self, id: str) -> None:
        if not self.verdicts.get(id, "").startswith("✓"):
            self.verdicts[id] = self.verdict(self.job["exercises"][id])
            self.report("verdict", id, self.verdicts[id][:1000])

    def verdict(self, exercise: dict[str, str]) -> str:
        notebook = self.shell.user_ns
        try:
            with within(self.job["cell_seconds"]):
                if exercise["setup"]:
                    return checks.judge(
                        checks.load_check(exercise["setup"], exercise["check"]), notebook
                    )
                with redirect_stdout(said := io.StringIO()):
                    exec(
                        exercise["check"], notebook | {name: vars(checks)[name] for name in HELPERS}
                    )
                return said.getvalue().strip()
        except BaseException as error:
            return f"{checks.NOT_YET} The check was stopped. {type(error).__name__}: {error}"


def fix_luck(seed: int) -> object:
    """Whatever a notebook draws without a seed of its own comes from this one."""
    generator = np.random.default_rng

    def seeded(seed: Any = None) -> np.random.Generator:
        return generator(random.getrandbits(64) if seed is None else seed)

    vars(np.random)["default_rng"] = seeded
    random.seed(seed)
    np.random.seed(seed)
    return state_of_luck()


def state_of_luck() -> object:
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2]


def main() -> None:
    job = json.load(sys.stdin)
    resource.setrlimit(resource.RLIMIT_DATA, (job["memory"], job["memory"]))
    resource.setrlimit(resource.RLIMIT_FSIZE, (job["disk"], job["disk"]))
    session = Session(job)
    session.prepare()
    session.report("ready")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    session.run()
    os._exit(0)  # without waiting for any thread that the notebook started


if __name__ == "__main__":
    main()
