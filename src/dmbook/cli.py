"""The `course` command."""

import argparse
import gc
import locale
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from .errors import CourseError, plain_errors


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "course", description="Build, preview, examine and mark the course."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="build the whole site into _build/html")
    build.add_argument("--pages", action="store_true", help="leave out the PDF and the EPUB")
    build.add_argument("--workers", type=_positive, help="pages made at once (default: one a core)")
    serve = commands.add_parser("serve", help="preview the pages, and rebuild them on a change")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000")
    _add_exam_options(commands.add_parser("exam", help="set a paper, and keep it in marks/exams"))
    export = commands.add_parser("export", help="write the question bank into _build/exports")
    export.add_argument("format", choices=["moodle"], type=str.lower)
    _add_seed_options(export)
    grade = commands.add_parser("grade", help="add hand-ins to a lab's marks in marks/")
    grade.add_argument("lab", help="its number, as in 3 or 2b, or its file's name")
    grade.add_argument(
        "folder", type=Path, nargs="?", help="a folder, ZIP file or notebook (none: mark again)"
    )
    grade.add_argument("--workers", type=_positive, help="run at once (default: one a core)")
    grade.add_argument("--seconds", type=_positive, default=600, help="a notebook (default: 600)")
    grade.add_argument("--gigabytes", type=_positive, default=2, help="a notebook (default: 2)")
    commands.add_parser("marks", help="add up marks/, and write the files for Moodle and Canvas")
    python = commands.add_parser("browser-python", help="keep the browser's Python in the site")
    python.add_argument(
        "source", nargs="*", help="an address, folder or archive (default: its makers' address)"
    )
    init = commands.add_parser("init", help="write an editable copy of the course")
    init.add_argument("folder", type=Path, help="a new or empty folder")
    return parser


def _add_seed_options(command: argparse.ArgumentParser) -> None:
    seed = command.add_mutually_exclusive_group()
    seed.add_argument("--seed", type=int, help="default: a secret one, which is kept in marks/")
    seed.add_argument("--new", action="store_true", help="start again, with a new secret seed")
    command.add_argument("--practice", action="store_true", help="not secret: any seed will do")


def _add_exam_options(exam: argparse.ArgumentParser) -> None:
    exam.add_argument("--sitting", choices=["midterm", "final", "resit"], help="default: final")
    _add_seed_options(exam)
    exam.add_argument("--blocks", default="", help="as in 1-3 or 1,2,5 (default: all)")
    exam.add_argument("--minutes", type=_positive, help="default: the blocks' share of the time")
    exam.add_argument("--versions", type=_positive, help="twins with other numbers")
    for name, what, words in [
        ("--drop", "QUESTION", "replace the question with this number, or this name in the bank"),
        ("--require", "NAME", "put this question of the bank on the paper"),
        ("--avoid", "KEY", "share no kind of question with the paper of this key.csv, or seed"),
    ]:
        exam.add_argument(name, action="append", default=[], metavar=what, help=words)
    exam.add_argument("--large-print", action="store_true", help="also print it in 18 points")
    exam.add_argument(
        "--extra-time",
        type=_positive,
        default=0,
        metavar="PERCENT",
        help="also print it with more time",
    )


def _course_root() -> Path:
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "_toc.yml").is_file():
            return folder
    raise CourseError("No course here: _toc.yml is missing. `course init DIR` makes one.")


def main() -> None:
    arguments = _parser().parse_args()
    if locale.getpreferredencoding().lower() != "utf-8":
        # As on Windows. Some of Sphinx's extensions read files in this encoding.
        again = [sys.executable, "-X", "utf8", "-c", f"from {__name__} import main; main()"]
        raise SystemExit(subprocess.call([*again, *sys.argv[1:]]))
    if arguments.command != "init" and not find_spec("jupyter_book"):
        raise CourseError('The build tools are missing. In the course, run: pip install ".[book]"')
    with plain_errors():
        _run(arguments)
    gc.freeze()  # Python would spend seconds on freeing a whole book, only to end.


def _run(arguments: argparse.Namespace) -> None:
    # Each command imports only what it needs, since Sphinx takes a while to load.
    match arguments.command:
        case "build":
            from .build import build

            site = build(_course_root(), arguments.pages, arguments.workers)
            print(f"Built {site / 'index.html'}")
        case "serve":
            from .serve import serve

            serve(_course_root(), arguments.port)
        case "exam":
            from .exam.command import Options, write_exam
            from .marks.command import prepare_exams

            options = {name: value for name, value in vars(arguments).items() if name != "command"}
            print(*write_exam(_course_root(), Options(**options)), sep="\n")
            for line in [] if arguments.practice else prepare_exams(_course_root()):
                print(line)
        case "export":
            from .build import checked_course
            from .exam.kept import moodle_seed
            from .export.moodle import write_moodle

            seed = moodle_seed(_course_root(), arguments.seed, arguments.new, arguments.practice)
            written = write_moodle(*checked_course(_course_root()), seed, arguments.practice)
            print("\n".join(map(str, written)) or "The course has no questions.")
        case "grade":
            from .grade.command import grade
            from .grade.sandbox import Limits

            limits = Limits(arguments.seconds, arguments.gigabytes)
            lines = grade(
                _course_root(), arguments.lab, arguments.folder, limits, arguments.workers
            )
            print(*lines, sep="\n")
        case "marks":
            from .marks.command import add_up

            print(*add_up(_course_root()), sep="\n")
        case "browser-python":
            from .export.browser.copy import copy_runtime
            from .source.course import load_course

            print(*copy_runtime(load_course(_course_root()), arguments.source), sep="\n")
        case "init":
            from .template import copy_course

            copy_course(arguments.folder)
            print(f"Wrote the course to {arguments.folder}. Run `course build` there.")
