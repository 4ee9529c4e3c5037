"""What the builder prepares for a reader: entries, links to the source, charts for dark mode."""

from base64 import b64decode, b64encode
from urllib.parse import unquote

import numpy as np
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image

from dmbook.extension.entries import add_alphabets
from dmbook.extension.menu import tidy_menu
from dmbook.extension.source_links import source_links
from dmbook.run.charts import open_chart, shrunk
from dmbook.source.course import load_course

GLOSSARY = "```{glossary}\nodds\n  Chances for, over chances against.\n```\n"
ENTRIES = "_static/entries/book/01-one/index.js"


def test_entries_and_borrowed_figures_follow_their_pages(course):
    figure = Figure(figsize=(2, 1))
    figure.subplots().plot([1, 2])
    for name in ("plain", "shaded"):
        figure.savefig(course.root / "book" / f"{name}.png")
    course.write("book/02-two/dropped.md", "# Dropped\n\n```{figure} x.png\n:name: fig-gone\n```\n")
    course.append("book/01-one/index.md", GLOSSARY)
    course.append(
        "book/index.md",
        "{term}`odds`\n\n![A line.](plain.png)\n\n![The darker line.](shaded.png)\n\n"
        ":::{book-figure} fig-box\nKept words.\n:::\n\n"
        ":::{book-figure} fig-gone\nLost words.\n:::\n",
    )
    course.build()
    assert "Chances for" in course.page(ENTRIES)
    home = BeautifulSoup(course.page("index.html"), "lxml").article
    assert [image["alt"] for image in home.select("img.chart")] == ["A line."]
    with Image.open(course.root / "book" / "plain.png") as own:
        assert own.mode == "RGBA", "an author's file is left as it is"
    assert "bootstrap.js" not in course.page("index.html")
    assert "Kept words" in home.get_text() and "Lost words" not in home.get_text()

    course.edit("book/01-one/index.md", "Chances for", "Ways to win")
    course.append("book/index.md", "\n{fas}`rocket`\n")
    course.build()
    assert "styles/pydata-sphinx-theme.css" in course.page("index.html"), "with every icon"
    assert "Ways to win" in course.page(ENTRIES) and not course.holding(b"Chances for")


def test_a_photograph_or_a_logo_is_no_chart(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (200, 300, 3), dtype=np.uint8)
    pictures = {"colour": noise, "grey": noise[..., 0], "heat map": noise[:5, :5, 0]}
    for name, picture in pictures.items():
        figure = Figure(layout="constrained")
        figure.subplots().imshow(picture, cmap="gray", interpolation="nearest")
        figure.savefig(tmp_path / f"{name}.png")
    Image.new("RGB", (60, 40), "white").save(tmp_path / "logo.png")
    (tmp_path / "logo.svg").write_text("<svg/>")
    assert [file.stem for file in tmp_path.iterdir() if open_chart(file)] == ["heat map"]


def test_a_chart_shrinks_and_keeps_its_white_ground_and_a_pale_fill(tmp_path):
    figure, file = Figure(), tmp_path / "chart.png"
    axes = figure.subplots()
    axes.scatter(*np.random.default_rng(0).random((2, 300)), c=range(300), alpha=0.6)
    axes.axvspan(1.1, 2, color="#f4f6f8")
    figure.savefig(file)
    before = file.stat().st_size
    file.write_bytes(b64decode(shrunk(b64encode(file.read_bytes()).decode())))
    assert file.stat().st_size < before / 2 and open_chart(file)
    with Image.open(file) as chart:
        assert np.allclose(chart.convert("RGB").getpixel((500, 240)), (244, 246, 248), atol=2)


def test_only_a_long_glossary_in_order_gets_an_alphabet():
    def letters(terms):
        listed = "".join(f'<dt id="term-{term}">{term}</dt><dd></dd>' for term in terms)
        add_alphabets(page := BeautifulSoup(f'<dl class="glossary">{listed}</dl>', "html.parser"))
        return {link.text: link["href"] for link in page.select(".alphabet a")}

    terms = ["5-fold", "AUC", *(f"{letter}{n}" for letter in "ac" for n in range(20))]
    assert letters(terms) == {"A": "#term-AUC", "C": "#term-c0"}
    assert letters(terms[:5]) == letters([*terms, "again"]) == {}


def test_the_menu_parts_a_title_and_loses_no_word():
    link = "<a>3.10 Lab: is <code>a</code> &lt; b: why?</a>"
    menu = tidy_menu(BeautifulSoup(link, "html.parser"))
    assert menu.text == "3.10 Lab: is a < b: why?"
    assert menu.select_one(".number").text == "3.10 "
    assert menu.select_one(".subtitle").text == ": is a < b: why?"


def test_a_page_links_to_its_source_only_where_that_is_public_and_gives_nothing_away(
    cold, monkeypatch
):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)

    def links(name, **settings):
        cold.set(**settings)
        course = load_course(cold.root)
        return list(map(unquote, source_links(course, course.pages[name], "A & B").values()))

    assert links("index") == []
    (mail,) = links("index", instructor="{email: me@example.org}")
    assert mail.startswith("mailto:me@example.org?subject=Error in “A & B”&body=Page: index.html")

    blob = "https://github.com/me/dm/blob/HEAD"
    source, report = links("index", instructor="{}", repository="me/dm")
    assert source == f"{blob}/book/index.md?plain=1"
    assert report.startswith("https://github.com/me/dm/issues/new?")
    assert "https://me.github.io/dm/index.html" in report
    assert links("solutions/01_lab")[0] == f"{blob}/labs/01_lab.md?plain=1"
    (report,) = links("labs/01_lab", hold_back_solutions="[1]")
    assert "/issues/new?" in report

    cold.write("book/index.md", "---\nvariant: short\nvariant_of: 01-one/index.md\n---\n")
    assert links("index")[0] == f"{blob}/book/01-one/index.md?plain=1"
    (report,) = links("index", site_repository="me/site")
    assert report.startswith("https://github.com/me/site/issues/new?") and "me/dm" not in report
