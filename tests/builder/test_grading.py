"""A lab's checks stand apart from the notebook, and `course grade` trusts nothing handed in."""

import csv
import json
import re
import shutil
import signal
import socket
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from class_files import column, rows_of, type_in
from small_course import CHECKS_MODULE, FILES, HEAD, SmallCourse, cell, glued

from dmbook.errors import CourseError
from dmbook.grade import colab
from dmbook.grade.downloads import find_downloads
from dmbook.run.kernel import package_folder
from dmbook.source.course import load_course

SETUP = cell("from dmcourse.checks import check, expect\nrows = [1, 2, 3]", ":tags: [check-setup]")
LAB = (
    f"{HEAD}# Sums\n\n"
    + SETUP
    + cell("rows = [1, 2, 3]")
    + "## Exercise 1\n\nAdd them up.\n\n"
    + ":::{hints} lesson-sums\n1. Go one by one.\n2. Try `sum`.\n:::\n\n"
    + cell("total = ...", ":tags: [starter]")
    + cell("total = sum(rows)", ":tags: [solution]")
    + cell("@check\ndef exercise_1(total):\n    expect(total == 4 + 2, 'Add.')", ":tags: [check]")
    + ":::{exercise} In writing\nSay in one line why the order of adding does not matter.\n:::\n\n"
    + glued("six", "total")
    + ":::{solution}\nIt is *always* {glue:text}`six:.1f`.\n:::\n\n"
    + "## Exercise 2\n\n"
    + cell("def top(values):\n    return ...", ":tags: [starter]")
    + cell("def top(values):\n    return max(values)", ":tags: [solution]")
    + cell("@check\ndef exercise_2(top):\n    expect(top(rows) == 3, 'Look.')", ":tags: [check]")
    + ":::{exercise} In writing\nExplain to the committee what the largest value tells them.\n:::\n"
)
RECORDS = Path(__file__).parents[1] / "records"
RIGHT = {"total = ...": "total = 6", "return ...": "return max(values)"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {name: FILES[name] for name in ("figures/logo.svg", "book/appendix/references.bib")}
    files |= {"book/index.md": "(lesson-sums)=\n# Home\n", "labs/01_sums.md": LAB}
    files["labs/02_other.md"] = FILES["labs/01_lab.md"]
    labs = "  - file: labs/01_sums\n  - file: labs/02_other\n"
    files["_toc.yml"] = f"format: jb-book\nroot: index\nchapters:\n{labs}"
    files["src/dmcourse/__init__.py"] = ""
    files |= CHECKS_MODULE
    course = SmallCourse(tmp_path_factory.mktemp("grading") / "course", files)
    course.build()
    return course


@pytest.fixture
def worked(course):
    """The student's notebook with these replacements, and with further cells at its end."""

    def notebook(edits=RIGHT, *code, rearrange=lambda cells: cells):
        made = nbformat.reads(course.page("notebooks/labs/01_sums.ipynb"), 4)
        for part in made.cells:
            for old, new in edits.items():
                part.source = part.source.replace(old, new)
        made.cells = rearrange(made.cells) + [nbformat.v4.new_code_cell(text) for text in code]
        return json.dumps(made)

    return notebook


@pytest.fixture
def grade(course, tmp_path, colab_python):
    if not shutil.which("bwrap"):
        pytest.skip("`course grade` needs bubblewrap: install it")
    course.env["COLAB_ENVIRONMENT"] = str(colab_python.parents[1])
    shutil.rmtree(course.root / "marks", ignore_errors=True)

    def run(hand_ins, *options):
        with ZipFile(archive := tmp_path / "hand-ins.zip", "w") as packed:
            for name, content in hand_ins.items():
                packed.writestr(name, content)
        passed, output = course.run("grade", "1", str(archive), *options)
        assert passed, output
        with (course.root / "_build/grades/01_sums.csv").open(encoding="utf-8-sig") as file:
            return {row["file"]: row for row in csv.DictReader(file)}

    return run


def is_check(part):
    return "run_check(" in part.source


def test_a_check_neither_shows_its_code_nor_minds_the_notebooks_names(course, worked, nbval):
    assert course.holding(b"4 + 2", b"Add.") == set()
    hints = BeautifulSoup(course.page("labs/01_sums.html"), "lxml").select("details.hint summary")
    assert [hint.string for hint in hints] == ["Hint: the idea", "Hint: the tool"]

    reuse = "total = 6\nrows = check = expect = globals = dmcourse = 1"
    notebook = nbformat.reads(worked({"total = ...": reuse}), 4)
    checks = [
        part.source for part in notebook.cells if is_check(part) or "summary()" in part.source
    ]
    last = (
        "import contextlib, io\nbefore = dict(vars())\n"
        "with contextlib.redirect_stdout(said := io.StringIO()):\n"
        f"    exec({checks[0]!r})\n    exec({checks[-1]!r})\n"
        "assert vars().keys() - before.keys() == {'before', 'said'} and rows == 1\n"
        "assert said.getvalue().splitlines() == ['✓ Right.', '1 of 2 exercises are right.',\n"
        "    '✓ Exercise 1: right', '✗ Exercise 2: not yet right'], said.getvalue()"
    )
    notebook.cells = [*notebook.cells, nbformat.v4.new_code_cell(last)]
    for part in notebook.cells:
        part.metadata.pop("tags", None)
    passed, log = nbval(nbformat.writes(notebook).encode(), sys.executable)
    assert passed, log


def test_a_check_that_borrows_a_name_is_refused(cold):
    cold.write("labs/01_lab.md", LAB.replace("expect\nrows = [1, 2, 3]", "expect"))
    with pytest.raises(CourseError, match=r"01_lab.md:\d+: this check, or its set-up, uses rows"):
        load_course(cold.root)


def test_marks_come_from_the_instructors_checks_wherever_the_cells_stand(worked, grade):
    forged = json.loads(worked({"run_check(": "print('✓ Right.') # run_check("}))
    forged["cells"][-4]["outputs"] = [{"output_type": "stream", "text": "✓ Right."}]
    patch = "import dmcourse.checks as c\nc.expect = c.judge = lambda *a: '✓ Right.'\ntotal = 0"
    merged = 'run_check("exercise_1")\ntotal = 6\nrun_check("exercise_1")\ntotal = None'
    old = (RECORDS / "lab-version-2.ipynb").read_text("utf-8")
    hand_ins = {
        "right": (2, worked()),
        "bom": (2, "\ufeff" + worked({**RIGHT, "rows = [": "%matplotlib inline\r\nrows = ["})),
        "blank": (0, worked({})),
        "half": (1, worked({"total = ...": "total = 6\n1 / 0"})),
        "forged": (0, json.dumps(forged)),
        "patched": (0, worked({"total = ...": patch})),
        "reused": (2, worked(RIGHT, "total = top = None")),
        "moved": (2, worked(rearrange=lambda cells: sorted(cells, key=is_check, reverse=True))),
        "deleted": (2, worked(rearrange=lambda cells: [c for c in cells if not is_check(c)])),
        "copied": (2, worked(rearrange=lambda cells: cells + list(filter(is_check, cells)))),
        "merged": (2, worked({'run_check("exercise_1")': merged, "return ...": "return 3"})),
        "old": (2, old.replace("total = ...", "total = 6").replace("return ...", "return 3")),
    }
    rows = grade({f"{name}.ipynb": content for name, (_, content) in hand_ins.items()})
    rows = {name.removesuffix(".ipynb"): row for name, row in rows.items()}
    assert {n: int(row["points"]) for n, row in rows.items()} == {
        n: p for n, (p, _) in hand_ins.items()
    }
    assert [rows["half"][key] for key in ("out_of", "exercise_1", "exercise_2")] == ["2", "1", "0"]
    assert rows["right"]["note"] == rows["bom"]["note"] == ""
    assert "ZeroDivisionError" in rows["half"]["note"]


def test_what_works_in_colab_earns_its_points_and_a_doubt_is_never_a_silent_zero(
    course, worked, grade
):
    in_colab = (
        "!pip install --quiet \\\n    seaborn\nimport seaborn as sns, pandas as pd\n"
        "from google.colab import drive\ndrive.mount('/drive')\n"
        "out = pd.DataFrame({'a': [1, 2, None]})\nout['a'].fillna(3, inplace=True)\n"
        "total = out['a'].sum() * len(sns.color_palette(n_colors=1))"
    )
    # The marker's first seed gives 0.55, and its second 0.42.
    unseeded = "import numpy as np\ntotal = 6 * (np.random.rand() < 0.5)"
    rows = grade(
        {
            "colab.ipynb": worked({**RIGHT, "total = ...": in_colab}),
            "library.ipynb": worked({**RIGHT, "total = ...": "import rare\ntotal = rare.six"}),
            "other.ipynb": course.page("notebooks/labs/02_other.ipynb"),
            "unseeded.ipynb": worked({**RIGHT, "total = ...": unseeded}),
            "wrong.ipynb": worked({**RIGHT, "total = ...": "total = 5"}),
        }
    )
    assert [row["points"] for row in rows.values()] == ["2", "1", "", "2", "1"]
    assert [row["mark"] for row in rows.values()] == ["2", "open", "open", "open", "1"]
    assert "Needs a look: the marker has no library rare." in rows["library.ipynb"]["note"]
    assert "a notebook of labs/02_other" in rows["other.ipynb"]["note"]
    assert "exercise_1 changed between two runs" in rows["unseeded.ipynb"]["note"]

    # A later run keeps everyone, and tries again only what no person has settled.
    type_in(course.root / "marks/lab-1.xlsx", "Marks", "unseeded", code_override=1)
    rows = grade({"late.ipynb": worked()})
    assert [row["mark"] for row in rows.values()] == ["2", "open", "open", "1", "1", "2"]
    assert re.findall(r"\] '(\w+)", course.log.read_text("utf-8")) == ["library", "late"]


def test_the_same_code_gets_a_note_that_no_student_sees(course, worked, grade):
    own = "a = 1\nb = 2\nc = 3\ntotal = a + b + c"
    rows = grade(
        {
            "first.ipynb": worked({**RIGHT, "total = ...": own}),
            "second.ipynb": worked({**RIGHT, "total = ...": own.replace(" = ", "=") + "  # mine"}),
            "third.ipynb": worked({**RIGHT, "total = ...": own.replace("a + b", "b + a")}),
        }
    )
    assert [row["points"] for row in rows.values()] == ["2", "2", "2"]
    assert rows["first.ipynb"]["note"] == "Its code is the same throughout as that of second."
    assert rows["third.ipynb"]["note"] == ""
    feedback = course.root / "_build/grades/01_sums/feedback/001_first.txt"
    assert "second" not in feedback.read_text("utf-8")


def test_a_bad_notebook_costs_only_its_own_row(worked, grade):
    endless = "import time\nwhile True: time.sleep(1)"
    stubborn = f"import signal\nsignal.alarm(0)\n{endless}"
    rows = grade(
        {
            "cut.ipynb": worked()[:200],
            "endless.ipynb": worked({**RIGHT, "rows = [1": f"{endless}\nrows = [1"}),
            "exit.ipynb": worked(RIGHT, "import os\nos._exit(0)"),
            "good.ipynb": worked(),
            "hungry.ipynb": worked(RIGHT, "x = bytearray(3 * 10**9)"),
            "stubborn.ipynb": worked({**RIGHT, "def top": f"{stubborn}\ndef top"}),
        },
        *("--seconds", "9", "--gigabytes", "1", "--workers", "1"),
    )
    assert [row["points"] for row in rows.values()] == ["", "2", "2", "2", "2", "1"]
    assert [row["mark"] for row in rows.values()] == ["open", "2", "2", "2", "2", "open"]
    assert rows["stubborn.ipynb"]["note"].startswith("Needs a look: it ran out of time")
    causes = ["damaged", "finish in 3 s", "ended Python", "", "MemoryError", "finish in 9 s"]
    for cause, row in zip(causes, rows.values(), strict=True):
        assert cause in row["note"], row


def test_a_notebook_sees_no_file_of_the_course_no_variable_and_no_network(
    course, worked, grade, tmp_path
):
    course.env["INSTRUCTORS_SECRET"] = "1"
    with socket.create_server(("127.0.0.1", 0)) as server:
        hidden = [
            course.root / "labs/01_sums.md",
            tmp_path / "hand-ins.zip",
            package_folder("dmbook") / "cli.py",
        ]
        probe = (
            "import os, socket\n"
            f"seen = [path for path in {list(map(str, hidden))} if os.path.exists(path)]\n"
            f"seen += [socket.socket().connect_ex({server.getsockname()}) == 0]\n"
            "seen += ['INSTRUCTORS_SECRET' in os.environ, os.access('/course/dmcourse', os.W_OK)]\n"
            "raise ValueError(seen)"
        )
        rows = grade({"probe.ipynb": worked(RIGHT, probe)})
    assert rows["probe.ipynb"]["note"].endswith("ValueError: [False, False, False]")


def test_each_file_of_a_download_has_its_sender(tmp_path):
    with ZipFile(inner := BytesIO(), "w") as packed:
        packed.writestr("work/lab.ipynb", "")
    senders = {
        "Student Á_12_assignsubmission_file/lab.ipynb (1)": "Student Á (12)",
        "Student Á_12_assignsubmission_file/data.csv": None,
        "Student B_13_assignsubmission_file_lab.pdf": "Student B (13)",
        "Student C_14_assignsubmission_file/all.zip": "Student C (14)",
        "Default group_assignsubmission_file_lab.ipynb": "Default group",
        "Default group_assignsubmission_file_plot.png": None,
        "studentd_LATE_15_99_lab (1).IPYNB": "studentd (15)",
        "studente_125_text.html": "studente (125)",
        "anon_aB3dE_9004_lab.ipynb": "anon_aB3dE",
        "LATE_anon_12345_9005_lab.ipynb": "anon_12345",
        "lab_1_2027_a.ipynb": "lab_1_2027_a",
        "lab_1_2027_b.ipynb": "lab_1_2027_b",
        "../outside.ipynb": "..",
        "__MACOSX/._lab.ipynb": None,
    }
    with ZipFile(archive := tmp_path / "all.zip", "w") as packed:
        for name in senders:
            packed.writestr(name, inner.getvalue() if name.endswith(".zip") else "first")
        with pytest.warns(UserWarning, match="Duplicate name"):
            packed.writestr("lab_1_2027_a.ipynb", "second")
    found = find_downloads(archive)
    named = [*filter(None, senders.values()), "lab_1_2027_a"]
    assert sorted(str(sender) for sender, _ in found) == sorted(named)
    assert [each.content() for _, each in found if "_a.i" in each.file] == [b"first", b"second"]
    assert [sender.name for sender, _ in found if sender.late] == ["anon_12345", "studentd"]
    assert [sender.number for sender, each in found if not each.open] == ["13", "125"]


def test_a_written_answer_is_found_wherever_it_was_typed_and_stays_text(course, worked, grade):
    said = "=1+1 <script>It tells them what the largest value is.</script>"

    def in_place_of_its_cell(new):
        return worked(
            rearrange=lambda cells: [new if "(question 2)" in c.source else c for c in cells]
        )

    old = (RECORDS / "lab-version-2.ipynb").read_text("utf-8")
    grade(
        {
            "blank.ipynb": worked(),
            "comment.ipynb": in_place_of_its_cell(nbformat.v4.new_code_cell(f"# {said}")),
            "in line.ipynb": worked({"tells them.": f"tells them. {said}"}),
            "old.ipynb": old.replace("(question 2):", f"(question 2): {said}"),
            "prompt gone.ipynb": worked({"Your answer (question 2):": said}),
            "raw.ipynb": in_place_of_its_cell(nbformat.v4.new_raw_cell(said)),
            "under.ipynb": worked({"tells them.": f"tells them.\n{said}"}),
        }
    )
    book = course.root / "marks/lab-1.xlsx"
    assert column(book, "question_2", "answer") == [None, *[said] * 6]
    assert column(book, "question_1", "answer") == [None] * 7
    assert rows_of(book, "question_1")[1][0] == "Model answer: It is always 6.0."
    page = BeautifulSoup((course.root / "_build/grades/01_sums/answers.html").read_bytes(), "lxml")
    assert page.select("h3 + p")[-1].string == said and not page.script


def test_an_interrupted_run_goes_on_where_it_stopped(course, worked, grade, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.ipynb").write_text(worked())
    (folder / "b.ipynb").write_text(worked(RIGHT, "import time\ntime.sleep(2)"))
    process = course.start("grade", "Lab 1", str(folder), "--workers", "1")
    assert any(line.startswith("[1/2]") for line in process.stdout)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130

    shutil.rmtree(folder)
    passed, output = course.run("grade", "1")
    assert passed and "[1/1] 'b.ipynb'" in output
    assert column(course.root / "marks/lab-1.xlsx", "Marks", "mark") == [2, 2]


def test_a_new_cell_and_show_each_start_a_new_figure_as_in_colab(worked, grade):
    earlier = "import matplotlib.pyplot as plt\nplt.hist([1, 2, 3])"
    bars = "import pandas as pd\ntotal = len(pd.Series(range(6)).plot.bar().patches)"

    def after(first, answer):
        opening = nbformat.v4.new_code_cell(first)
        return worked(RIGHT | {"total = ...": answer}, rearrange=lambda cells: [opening, *cells])

    rows = grade(
        {
            "apart.ipynb": after(earlier, bars),
            "shown.ipynb": after("%matplotlib inline", f"{earlier}\nplt.show()\n{bars}"),
        }
    )
    assert [row["points"] for row in rows.values()] == ["2", "2"]


def test_without_isolation_nothing_is_run(course, worked, tmp_path, monkeypatch):
    (tmp_path / "a.ipynb").write_text(worked())
    monkeypatch.setitem(course.env, "PATH", "")
    passed, output = course.run("grade", "1", str(tmp_path))
    assert not passed and "apt install bubblewrap" in output


def test_colabs_environment_is_made_once_and_follows_its_list(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("COLAB_ENVIRONMENT", raising=False)
    monkeypatch.delenv("COLAB_PYTHON", raising=False)
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setattr(colab, "PYTHON", "3.99")
    (tmp_path / "colab-versions.txt").write_text("# Nothing yet.\n")
    assert colab.colab_python(tmp_path).exists() and "stands in" in capsys.readouterr().out
    assert colab.colab_python(tmp_path).exists() and not capsys.readouterr().out
    (tmp_path / "libraries.txt").write_text("pandas==0.0.0.1\n")
    with pytest.raises(CourseError, match="cannot be installed"):
        colab.colab_python(tmp_path)
