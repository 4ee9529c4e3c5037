"""Measures the making of the PDF and the EPUB, on a copy of a built course's site."""

import re
import resource
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from dmbook.export.printed import write_pdf_and_epub
from dmbook.source.course import Course, load_course


def benchmark_print(root: Path) -> None:
    course = load_course(root)
    with TemporaryDirectory() as scratch:
        site = Path(shutil.copytree(root / "_build" / "html", Path(scratch, "html")))
        pages = [site / f"{page.name}.html" for page in course.listed if page.in_print]
        if logo := course.config.get("logo"):
            course = replace(course, config=course.config | {"logo": str(root.resolve() / logo)})
        course = replace(course, root=Path(scratch))  # with a cache of its own

        def report(case: str) -> None:
            with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as fresh:
                print(f"print, {case}: {fresh.submit(_measure, course, site).result()}", flush=True)

        report("cold")
        pages[0].write_bytes(pages[0].read_bytes().replace(b"</p>", b" Typo.</p>"))
        report("after a typo")
        figures = sum(map(_multiply_figures, pages))
        report(f"with {figures} figures, nine in ten of them new")


def _measure(course: Course, site: Path) -> str:
    start, before = time.perf_counter(), time.process_time()
    write_pdf_and_epub(course, site)
    own, pandoc = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = time.process_time() - before + pandoc.ru_utime + pandoc.ru_stime
    peak = own.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return f"{time.perf_counter() - start:.0f} s, {cpu:.0f} s of CPU, at most {peak:.2f} GB"


def _multiply_figures(page: Path) -> int:
    """Show each figure ten times. A bar makes each copy differ, so that none can be shared."""

    def copies(image: re.Match[str]) -> str:
        tags = [image[0]]
        with Image.open(page.parent / image[1]) as original:
            for number in range(1, 10):
                picture, name = original.convert("RGBA"), f"{image[1]}-{number}.png"
                picture.paste("black", (0, 0, 10 * number, 5))
                picture.save(page.parent / name, compress_level=1)
                tags.append(image[0].replace(image[1], name))
        return "</figure><figure>".join(tags)

    html = page.read_text(encoding="utf-8")
    html, count = re.subn(r'<img[^>]* src="([./]*_images/\w+\.png)"[^>]*>', copies, html)
    page.write_text(html, encoding="utf-8")
    return 10 * count


if __name__ == "__main__":
    benchmark_print(Path(__file__).resolve().parent.parent)
