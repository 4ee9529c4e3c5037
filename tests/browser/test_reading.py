"""Keeping one's place: entries beside their links, enlarged figures, the menus, and printing."""

import io
import re
import unicodedata

import pytest
from bs4 import BeautifulSoup
from course_files import COURSE, PAGES, SITE, name_of, of_kind
from page_audits import paper_faults, screen_faults, wcag_faults
from playwright.sync_api import expect
from pypdf import PdfReader

TERM, CITATION = "article a:has(> .std-term)", "article .bibtex-citation a"


def built(page):
    return (SITE / f"{page.name}.html").read_text(encoding="utf-8")


def add(page, html):
    """As a script would, at any time."""
    insert = "(article, html) => article.insertAdjacentHTML('beforeend', html)"
    page.locator("article").evaluate(insert, f'<div id="added">{html}</div>')


def lesson_with(*patterns):
    """The shortest lesson that holds all of these, as the parameters of a test: one, or none."""
    found = [page for page in of_kind("lesson") if all(map(page.mentions, patterns))]
    found.sort(key=lambda page: sum(len(cell.source) for cell in page.document.cells))
    return pytest.mark.parametrize("lesson", [f"{page.name}.html" for page in found[:1]])


@lesson_with(r"\{term\}")
def test_a_term_shows_its_entry_by_pointer_and_by_keyboard(visit, lesson):
    page = visit(lesson)
    term, card = page.locator(f"{TERM}:visible").first, page.locator("#entry-card")
    glossary, anchor = term.evaluate("link => link.href").split("#")
    entries = BeautifulSoup(page.request.get(glossary).text(), "lxml")
    meaning = entries.find(id=anchor).find_next_sibling("dd").get_text().split("\\(")[0].strip()

    term.hover()
    expect(card).to_contain_text(meaning, use_inner_text=True)
    card.hover()
    page.wait_for_timeout(500)  # longer than a card outlasts the pointer
    expect(card).to_be_visible()
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()

    page.keyboard.press("Tab")
    term.focus()
    expect(term).to_have_accessible_description(re.compile(re.escape(meaning[:15])))
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page.keyboard.press("Enter")
    expect(card).to_be_focused()
    card.get_by_role("link").last.press("Tab")
    expect(term).to_be_focused()
    expect(card).to_be_hidden()
    assert page.url.endswith(lesson)


@pytest.mark.parametrize(
    "glossary", [p for p in PAGES if p.mentions(r"\{glossary\}[^$]*\n  .*\$.+\$")][:1], ids=name_of
)
def test_from_a_folder_an_entry_has_its_formulas_set_on_a_page_with_none(site, browser, glossary):
    meaning = BeautifulSoup(built(glossary), "lxml").select_one(".glossary > dd:has(.math)")
    address = f"{(site / glossary.name).as_uri()}.html#{meaning.find_previous('dt')['id']}"
    host = min(COURSE.listed, key=lambda page: "tex-chtml.js" in built(page))
    with browser.new_page() as page:
        page.goto((site / f"{host.name}.html").as_uri())
        add(page, f'<a href="{address}"><span class="std-term">term</span></a>')
        page.locator("#added a").click()
        expect(page.locator("#entry-card math").first).to_be_visible(timeout=30_000)


@lesson_with(r"\{cite", r"\{term\}", "fig-")
def test_on_a_phone_a_tap_shows_a_citation_and_enlarges_a_figure(visit, lesson):
    page = visit(lesson, width=360, scheme="dark", has_touch=True)
    citation, card = page.locator(f"{CITATION}:visible").first, page.locator("#entry-card")
    year = re.search(r"\d{4}|$", citation.inner_text())[0]
    citation.tap()
    expect(card).to_contain_text(year)
    expect(card).to_be_in_viewport(ratio=1)
    parts = "#entry-card, .bd-header-article, footer"
    assert wcag_faults(page, within=parts) == []
    page.emulate_media(color_scheme="light")
    page.wait_for_selector("html[data-theme=light]")
    assert wcag_faults(page, within=parts) == []
    card.get_by_role("button", name="Close").tap()
    expect(card).to_be_hidden()

    figure, large = (
        page.locator("figure a.image-reference:visible").first,
        page.locator(".enlarged"),
    )
    figure.evaluate("link => link.scrollIntoView({block: 'center', behavior: 'instant'})")
    # Playwright may scroll again before it taps.
    figure.evaluate("a => { a.onpointerdown = () => (window.at = a.getBoundingClientRect().y); }")
    figure.tap()
    expect(large.locator("img")).to_be_in_viewport(ratio=1)
    place = page.evaluate("at")
    large.locator("img").tap()
    page.wait_for_function("document.querySelector('.enlarged img').width >= 640")
    assert wcag_faults(page, within=".enlarged") == []
    large.get_by_role("button", name="Close").tap()
    expect(large).to_have_count(0)
    page.keyboard.press("Enter")
    expect(large).to_be_visible()
    page.keyboard.press("Escape")
    expect(large).to_have_count(0)
    assert page.url.endswith(lesson) and figure.bounding_box()["y"] == pytest.approx(place, abs=1)

    add(page, f"<table><tr>{'<td>1234567890</td>' * 14}</tr></table>{figure.inner_html()}")
    expect(page.locator("#added [data-more=right] > table")).to_be_visible()
    assert screen_faults(page) == []
    page.locator("#added img").tap()
    large.get_by_role("button", name="Close").tap()
    expect(large).to_have_count(0)
    assert paper_faults(page) == []
    page.emulate_media(media="screen")

    citation.tap()
    card.get_by_role("link", name="Open the bibliography").tap()
    page.wait_for_url(lambda url: not url.endswith(lesson))
    expect(page.locator(".citation:target")).to_contain_text(year)
    expect(page.locator(".citation:target")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


@lesson_with(r"\{term\}")
def test_without_javascript_a_term_leads_to_the_glossary(visit, lesson):
    page = visit(lesson, java_script_enabled=False)
    page.locator(f"{TERM}:visible").first.click()
    page.wait_for_url("**#term-*")
    expect(page.locator(".glossary > dt:target")).to_be_in_viewport()


@pytest.mark.parametrize(
    "lesson", [f"{p.name}.html" for p in of_kind("lesson") if p.mentions(r"\n## ")][-1:]
)
def test_the_menus_at_every_width(visit, lesson):
    page = visit(lesson, has_touch=True)
    current, dialog = page.locator("[aria-current=page]"), page.locator("dialog[open]")
    contents = page.get_by_role("button", name="Contents").first
    for width in (360, 768, 960, 980, 1200, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        beside = width >= 960
        expect(contents).to_have_attribute("aria-expanded", str(beside).lower())
        contents.tap()
        if beside:
            expect(current).to_be_hidden()
            expect(dialog).to_have_count(0)
            contents.tap()
        expect(current).to_be_in_viewport()
        if not beside:
            page.keyboard.press("Escape")
            expect(contents).to_be_focused()

        if width < 1200:
            page.locator(".secondary-toggle:visible").tap()
        section = page.locator("#pst-page-toc-nav .toc-h2 > a").nth(0 if beside else -1)
        heading = page.locator(f"[id='{section.get_attribute('href')[1:]}'] > h2")
        section.tap()
        expect(dialog).to_have_count(0)
        expect(heading).to_be_in_viewport()
        if width == 360:
            assert page.locator(".prev-next-area a").first.bounding_box()["width"] > 300


@lesson_with(r"\{solution\}", "%deeper-start")
def test_a_lesson_prints_whole_and_dark_on_white_from_the_dark_theme(visit, lesson):
    page = visit(lesson, scheme="dark")
    page.evaluate("void (onbeforeprint = () => { ink = getComputedStyle(document.body).color; })")
    pdf = PdfReader(io.BytesIO(page.pdf(format="A4")))
    assert max(map(int, re.findall(r"\d+", page.evaluate("ink")))) < 80

    def letters(text):
        return re.sub(r"[^a-z\d]", "", unicodedata.normalize("NFKC", text).lower())

    printed = letters("".join(sheet.extract_text() for sheet in pdf.pages))
    assert printed.startswith(letters(page.locator("article h1").inner_text()))
    for folded in page.locator(
        ":is(.solution, .deeper):not(.question *) > p:not(:has(.math))"
    ).all():
        assert letters(folded.text_content()) in printed
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("article details[open]")).to_have_count(0)
