"""Times the build, a push and the marking, each beside its baseline, on copies of the course.

python scripts/benchmark.py [book] [push] [print] [scaling] [grading] [marks] [reading] [browser]
                            [pages]
"""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import nbformat
import psutil
from benchmark_browser import benchmark_browser
from benchmark_marks import benchmark_marks
from benchmark_pages import benchmark_pages
from benchmark_reading import benchmark_reading
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import sync_playwright

from dmbook.grade.colab import colab_python
from dmbook.source.course import load_course
from dmbook.template import copy_course

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent
COURSE = [str(TOOLS / "course"), "build", "--pages"]
LESSON = "book/03-trees/roc.md"
REPEATS = 3
CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium-headless-shell"))


def run(command: list[str], root: Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - start, done.stdout


def timed(command: list[str], root: Path) -> tuple[float, int]:
    """Seconds taken, and how many notebooks ran."""
    seconds, said = run(command, root)
    pages = re.findall(r"\] ran (\S+) \((\d+) s\)", said)
    if len(pages) > 1:
        print("slowest pages:", sorted(pages, key=lambda page: -int(page[1]))[:3])
    return seconds, len(pages)


def edit(root: Path, kind: str) -> str:
    mark = f"edit{time.time_ns()}"
    addition = {"prose": mark, "code": f"```{{code-cell}} ipython3\n{mark} = 1\n```"}[kind]
    with (root / LESSON).open("a", encoding="utf-8") as lesson:
        lesson.write(f"\n{addition}\n")
    return mark


def after_edit(command: list[str], root: Path, kind: str) -> tuple[float, int]:
    runs = []
    for _ in range(REPEATS):
        edit(root, kind)
        runs.append(timed(command, root))
    return sorted(runs)[REPEATS // 2]


def report(case: str, ours: tuple[float, int], plain: tuple[float, int]) -> None:
    print(
        f"{case}: course {ours[0]:.1f} s ({ours[1]} ran), "
        f"plain {plain[0]:.1f} s ({plain[1]} ran), ratio {ours[0] / plain[0]:.2f}",
        flush=True,
    )


def serve_delay(course: str, root: Path) -> float:
    """From saving a sentence until a browser, left open on the page, has it."""
    command = [course, "serve", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            address = next(line.split()[-1] for line in server.stdout if "Up to date" in line)
            page, delays = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
            page.goto(address + LESSON.replace(".md", ".html"))
            for _ in range(REPEATS):
                page.wait_for_timeout(8000)  # the author is typing
                with page.expect_navigation(wait_until="commit"):
                    start, mark = time.perf_counter(), edit(root, "prose")
                page.wait_for_function("m => document.body?.innerText.includes(m)", arg=mark)
                delays.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return median(delays)


def whole_book(scratch: Path) -> None:
    if not CHROMIUM:
        sys.exit("This part needs chromium-headless-shell, or another Chromium named in CHROMIUM.")
    ours, plain = scratch / "ours", scratch / "plain"
    copy_course(ours)
    copy_course(plain)
    install, _ = timed(["make", ".venv/ready"], ours)
    command = [str(ours / ".venv" / "bin" / "course"), *COURSE[1:]]
    cold = timed(command, ours)
    rest, _ = timed(["make", "site"], ours)
    print(f"make site, cold: {install + cold[0] + rest:.0f} s, {install:.0f} s of it to install")
    again = median(timed(["make", "site"], ours)[0] for _ in range(REPEATS))
    print(f"make site, with nothing changed: {again:.1f} s")
    print(f"a prose edit under course serve: {serve_delay(command[0], ours):.1f} s", flush=True)
    run(["make", ".venv/ready"], plain)  # Neither side gets libraries that have run before.
    rival = [str(plain / ".venv" / "bin" / "jupyter-book"), "build", "."]
    report("cold", cold, timed(rival, plain))
    for kind in ("prose", "code"):
        report(f"a {kind} edit", after_edit(command, ours, kind), after_edit(rival, plain, kind))


def after_a_typo(clone: Path) -> tuple[float, str]:
    """A fresh clone gets this checkout's cache, so `make check` must have passed here."""
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    shutil.copytree(ROOT / "_build" / "cache", clone / "_build" / "cache")
    edit(clone, "prose")
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, "commit", "--quiet", "-am", "Mend"], cwd=clone, check=True)
    return run(["make", "check"], clone)


def push(scratch: Path) -> None:
    runs = sorted(after_a_typo(scratch / f"push-{number}") for number in range(REPEATS))
    seconds, said = runs[REPEATS // 2]
    print(f"a typo, until make check has passed: {seconds:.0f} s ({said.splitlines()[-1]})")


def generated_book(root: Path, pages: int) -> Path:
    """Blocks of seven small notebooks, each with a glued result."""
    copy_course(root)
    shutil.rmtree(root / "book")
    shutil.copy(root / "tests" / "first_release" / "course.yml", root)
    (root / "book" / "appendix").mkdir(parents=True)
    (root / "book" / "appendix" / "references.bib").touch()
    (root / "book" / "index.md").write_text("# Home\n")
    contents = ["format: jb-book", "root: index", "options: {numbered: 2}", "chapters:"]
    for number in range(pages):
        (root / "book" / f"p{number}.md").write_text(
            f"---\nfile_format: mystnb\n---\n# Page {number}\n\n```{{code-cell}} ipython3\n"
            f":tags: [remove-cell]\nfrom dmbook.results import glue\nglue('n', {number} ** 2)\n"
            f"```\n\n```{{code-cell}} ipython3\nprint({number})\n```\n\n{{glue:text}}`n:d`\n"
        )
        entry = f"- file: book/p{number}"
        contents.append(f"  {entry}" if number % 7 else f"{entry}\n  sections:")
    (root / "_toc.yml").write_text("\n".join(contents))
    return root


def scaling(scratch: Path) -> None:
    for pages in (35, 350):
        seconds, _ = timed(COURSE, generated_book(scratch / str(pages), pages))
        print(f"{pages} small pages: {seconds:.0f} s, {seconds / pages:.2f} s a page", flush=True)


def peak_of(command: list[str], root: Path) -> tuple[float, float]:
    """Seconds taken, and the most memory that the command and its children held, in GB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.25)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e9


def printing(_: Path) -> None:
    """Apart, or the process that is measured would import all that this script does."""
    subprocess.run([sys.executable, ROOT / "scripts" / "benchmark_print.py"], check=True)


def grading(scratch: Path) -> None:
    """Each hand-in is Lab 1 with its solutions, and a line of its own."""
    copy_course(root := scratch / "grading")
    os.environ["COLAB_ENVIRONMENT"] = str(colab_python(ROOT).parents[1])
    lab = next(lab.solutions for lab in load_course(root).labs if lab.student.lab_number == "1")
    cells = [new_code_cell(cell.source) for cell in lab.document.cells if cell.exported]

    def marked(count: int, *options: str) -> tuple[float, float]:
        folder = Path(mkdtemp(dir=scratch))
        shutil.rmtree(root / "marks", ignore_errors=True)
        for number in range(count):
            notebook = new_notebook(cells=[new_code_cell(f"# {folder.name} {number}"), *cells])
            nbformat.write(notebook, folder / f"{number}.ipynb")
        return peak_of([COURSE[0], "grade", lab.source, str(folder), *options], root)

    marked(1)  # runs the lab's solutions, which are then kept
    few, many, serial = marked(12), marked(120), marked(120, "--workers", "1")
    print(f"120 hand-ins: {many[0]:.0f} s, one after another {serial[0]:.0f} s,", end=" ")
    print(f"ratio {many[0] / serial[0]:.2f}; {many[1]:.2f} GB, and {few[1]:.2f} GB for 12")


if __name__ == "__main__":
    cases = {
        "book": whole_book,
        "push": push,
        "print": printing,
        "scaling": scaling,
        "grading": grading,
        "reading": benchmark_reading,
        "browser": benchmark_browser,
        "marks": benchmark_marks,
        "pages": lambda scratch: benchmark_pages(ROOT, scratch),
    }
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or cases:
            cases[name](Path(folder))
