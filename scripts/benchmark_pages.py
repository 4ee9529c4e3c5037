"""Weighs and times the built pages on a phone, and one lesson beside plain Jupyter Book."""

import gzip
import json
import mimetypes
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Route, sync_playwright

from dmbook.source.course import load_course

LESSON = "book/03-trees/roc"
ORIGIN = "http://127.0.0.1/"  # No server listens: each request is answered from the site's folder.
SLOWER, LONG_TASK, REPEATS = 4, 0.05, 3
IDLE = "new Promise((done) => requestIdleCallback(() => requestIdleCallback(done)))"
SHIFT = """new Promise((done) => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  done(observer.takeRecords().reduce((sum, shift) => sum + shift.value, 0));
})"""


@dataclass(frozen=True)
class Load:
    kilobytes: float
    blocked: float
    shift: float

    def __str__(self) -> str:
        return f"{self.kilobytes:.0f} KB, blocked {self.blocked:.2f} s, shift {self.shift:.3f}"


def blocked_seconds(trace: bytes) -> float:
    """What the page's tasks would take beyond 50 ms each, from their processor time."""
    events = json.loads(trace)["traceEvents"]
    threads = {(e["pid"], e["tid"]) for e in events if e["args"].get("name") == "CrRendererMain"}
    tasks = [e for e in events if e["name"] == "RunTask" and (e["pid"], e["tid"]) in threads]
    return sum(max(0.0, SLOWER * task.get("tdur", 0) / 1e6 - LONG_TASK) for task in tasks)


def load_once(browser: Browser, site: Path, name: str) -> Load:
    sizes = {}

    def answer(route: Route) -> None:
        file = site / unquote(urlsplit(route.request.url).path)[1:]
        if not route.request.url.startswith(ORIGIN) or not file.is_file():
            return route.abort()
        sizes[file] = len(gzip.compress(content := file.read_bytes(), 6))
        route.fulfill(body=content, content_type=mimetypes.guess_type(file)[0])

    with browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True) as page:
        page.route("**/*", answer)
        browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
        page.goto(f"{ORIGIN}{name}.html")
        page.wait_for_load_state("networkidle")
        page.evaluate(IDLE)
        blocked = blocked_seconds(browser.stop_tracing())
        return Load(sum(sizes.values()) / 1000, blocked, page.evaluate(SHIFT))


def load(browser: Browser, site: Path, name: str) -> Load:
    runs = [load_once(browser, site, name) for _ in range(REPEATS)]
    kilobytes, blocked, shift = zip(*(vars(run).values() for run in runs), strict=True)
    return Load(max(kilobytes), median(blocked), max(shift))


def plain_book(notebook: Path, folder: Path) -> Path:
    """The notebook that students download, run and built with Jupyter Book's own settings."""
    folder.mkdir()
    shutil.copy(notebook, folder / "lesson.ipynb")
    (folder / "_toc.yml").write_text("format: jb-book\nroot: lesson\n")
    (folder / "_config.yml").write_text("execute: {execute_notebooks: force, timeout: 600}\n")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", folder]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "_build" / "html"


def benchmark_pages(root: Path, scratch: Path) -> None:
    site, course = root / "_build" / "html", load_course(root)
    plain = plain_book(site / course.pages[LESSON].download_address, scratch / "plain-lesson")
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium-headless-shell"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        print(f"{LESSON} in plain Jupyter Book: {load(browser, plain, 'lesson')}")
        print(f"the home page: {load(browser, site, 'index')}", flush=True)
        names = [page.name for page in course.listed if page.kind == "lesson"]
        lessons = {name: load(browser, site, name) for name in names}
    print(f"{LESSON}: {lessons[LESSON]}")
    for measure in ("kilobytes", "blocked", "shift"):
        values = {name: vars(lesson)[measure] for name, lesson in lessons.items()}
        worst = sorted(values, key=lambda name: -values[name])[:6]
        print(f"{measure}: median {median(values.values()):.3f}; the most have")
        print(*(f"  {values[name]:.3f} {name}" for name in worst), sep="\n")
