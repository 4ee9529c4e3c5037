"""Gives every page its result: from the cache, or by running pages side by side."""

import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Semaphore

import psutil

from ..errors import CourseError, stop_if_disk_is_full
from ..source.course import Course
from ..source.page import Page
from .cache import Result, ResultCache
from .files import digest, state
from .kernel import Run, execute_in
from .problems import HIDDEN, PACKAGES, Problem, may_need_hidden_cells, problems, remarks
from .workspace import Workspace, workspace_of

Results = dict[str, Result]

MAX_CARRIED = 5_000_000  # bytes
TOO_LARGE = (
    f"A notebook carries its own files, up to {MAX_CARRIED // 10**6} MB in all. Use a sample, "
    "compress the file as .csv.gz, or put it into src/dmcourse, which students install."
)


def run_pages(course: Course, workers: int, only: Page | None = None) -> Results:
    results, failures = try_pages(course, workers, only)
    if failures:
        raise CourseError("\n\n".join(failures))
    return results


def try_pages(course: Course, workers: int, only: Page | None = None) -> tuple[Results, list[str]]:
    """Every page's result, as far as it got, and all the failures."""
    cache = ResultCache(course.root)
    pages = [only] if only else course.runnable
    results = {page.name: kept for page in pages if (kept := cache.get(page))}
    waiting = [page for page in pages if page.name not in results]
    failures: list[str] = []
    runs = _side_by_side(course, waiting, workers)
    for count, (page, result, found, seconds) in enumerate(runs, start=1):
        stop_if_disk_is_full("".join(found))
        results[page.name] = result
        failures += found
        if not found:
            cache.put(page, result)
        verdict = "FAILED" if found else "ran"
        print(f"[{count}/{len(waiting)}] {verdict} {page.source} ({seconds:.0f} s)", flush=True)
    failures += [line for page, line in _outdated_reads(pages, results) if _is_strict(page)]
    if waiting and not failures:
        cache.keep_only(course.runnable)
    return results, failures


def _side_by_side(
    course: Course, pages: list[Page], workers: int
) -> Iterator[tuple[Page, Result, list[str], float]]:
    """With the seconds that each took, less its wait for a turn."""
    # A kernel mostly waits while it starts, so a spare thread starts the next one in advance.
    threads, turns = min(workers + (workers > 1), len(pages)), Semaphore(workers)
    free: SimpleQueue[Workspace] = SimpleQueue()

    def in_turn(page: Page) -> tuple[Page, Result, list[str], float]:
        workspace, start = free.get(), time.perf_counter()

        def take_turn() -> None:
            nonlocal start
            asked = time.perf_counter()
            turn.enter_context(turns)
            start += time.perf_counter() - asked

        with ExitStack() as turn:
            turn.callback(free.put, workspace)
            result, found = _run_in(workspace, page, course.timeout, when_ready=take_turn)
        return page, result, found, time.perf_counter() - start

    # Much code is a fair guess at a long run, and the long ones should not start last.
    pages = sorted(pages, key=lambda page: -sum(len(cell.source) for cell in page.document.code))
    others, pool = set(psutil.Process().children()), ThreadPoolExecutor(max(threads, 1))
    with ExitStack() as workspaces:
        for _ in range(threads):
            free.put(workspaces.enter_context(workspace_of(course.root)))
        try:
            for job in as_completed([pool.submit(in_turn, page) for page in pages]):
                yield job.result()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            for kernel in set(psutil.Process().children()) - others:
                with suppress(psutil.NoSuchProcess):
                    kernel.kill()
            raise
    pool.shutdown()


def run_page(root: Path, page: Page, timeout: int, python: str = "") -> tuple[Result, list[str]]:
    with workspace_of(root) as workspace:
        return _run_in(workspace, page, timeout, python)


def _is_strict(page: Page) -> bool:
    """An author's own notebook is held to what Jupyter shows, and the course's pages to more."""
    return not page.document.from_jupyter


def _run_in(
    workspace: Workspace,
    page: Page,
    timeout: int,
    python: str = "",
    when_ready: Callable[[], None] = lambda: None,
) -> tuple[Result, list[str]]:
    folder, cells, strict = page.document.folder, page.document.code, _is_strict(page)
    inventory = workspace.inventory
    run = execute_in(workspace, folder, cells, timeout, python, strict, when_ready)
    found = problems(cells, run, strict)
    if not found and may_need_hidden_cells(cells, run):
        shown = [index for index, cell in enumerate(cells) if cell.exported]
        alone = execute_in(workspace, folder, [cells[i] for i in shown], timeout, python, strict)
        if alone.failure:
            index, cause = alone.failure
            found = [
                (shown[index], f"needs what a remove-cell cell did. {HIDDEN}, and there it {cause}")
            ]
        for index, used in zip(shown, alone.used, strict=True):
            run.used[index] |= used
        run.read |= alone.read
    files, too_large = _files_to_carry(workspace, run)
    if strict:
        found += too_large
    remarked = [] if strict else sorted([*remarks(cells, run), *too_large])
    return _result(run, files, inventory, remarked), [_placed(page, problem) for problem in found]


def _placed(page: Page, problem: Problem) -> str:
    index, cause = problem
    place = page.document.where(page.document.code[index].line)
    number = "" if page.document.from_jupyter else f" code cell {index + 1}"
    return f"{place}:{number} {cause}"


def _files_to_carry(workspace: Workspace, run: Run) -> tuple[dict[str, bytes], list[Problem]]:
    files: dict[str, bytes] = {}
    for cell, used in enumerate(run.used):
        for name in sorted(used - files.keys()):
            path = workspace.folder / name
            if name.startswith(PACKAGES) or not path.is_file() or state(path) != run.read[name]:
                continue
            if sum(map(len, files.values())) + path.stat().st_size > MAX_CARRIED:
                return files, [(cell, f"reads {name}, which is too large. {TOO_LARGE}")]
            files[name] = path.read_bytes()
    return files, []


def _result(run: Run, carried: dict[str, bytes], inventory: str, remarked: list[Problem]) -> Result:
    # Imported late, since a build with nothing to do needs no Pillow.
    from .charts import shrunk

    for shown in (output.get("data", {}) for outputs in run.outputs for output in outputs):
        for kind in shown:
            if kind.endswith("image/png"):  # A glued picture's type has a prefix.
                shown[kind] = shrunk(shown[kind])
    described = dict(run.noted("figure"))
    descriptions = [described.get(cell, "") for cell in range(len(run.outputs))]
    used = [sorted(names & carried.keys()) for names in run.used]
    files = {name: b64encode(content).decode() for name, content in sorted(carried.items())}
    checksum = digest(run.outputs, descriptions, used, files)
    written = sorted(run.written)
    return Result(
        run.outputs, descriptions, used, files, run.read, inventory, written, remarked, checksum
    )


def _outdated_reads(pages: list[Page], results: Results) -> Iterator[tuple[Page, str]]:
    writers = {name: page for page in pages for name in results[page.name].written}
    for page in pages:
        result = results[page.name]
        for name in sorted(result.files.keys() & writers.keys() - set(result.written)):
            yield (
                page,
                f"{page.source} reads {name} as it lies in the course, but {writers[name].source} "
                "writes it differently. Run that page in Jupyter, to bring the file up to date.",
            )


def remarks_on(course: Course, results: Results) -> Iterator[str]:
    """For the build's report: one line for each thing in a notebook that Jupyter goes past."""
    for page in course.runnable:
        for index, remark in results[page.name].remarks:
            first, *rest = remark.split("\n")
            yield _placed(page, (index, " ".join([first, *rest[:1]])[:300]))
    for page, line in _outdated_reads(course.runnable, results):
        if not _is_strict(page):
            yield line


def carried_files(course: Course, results: Results, page: Page) -> dict[str, bytes]:
    """The course's files that a page's notebook needs. What only an answer reads stays behind."""
    ran = course.lab_of(page).solutions if page.kind == "lab" else page
    if ran.name not in results:
        return {}
    result, text = results[ran.name], "\n".join(cell.source for cell in page.document.cells)
    return {
        name: b64decode(result.files[name])
        for cell, names in zip(ran.document.code, result.used, strict=True)
        for name in names
        if cell.exported and (cell in page.document.cells or Path(name).name in text)
    }
