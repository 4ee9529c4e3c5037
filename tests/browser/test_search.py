"""Search, as a student uses it. tests/test_search_ranking.py measures how well it ranks."""

import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from bs4 import BeautifulSoup
from course_files import PAGES, of_kind
from playwright.sync_api import expect

HITS = ".search-hits > li"
AUDIT = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const report = await axe.run("#pst-search-dialog", { runOnly, preload: false });
  const panel = document.querySelector(".search-panel");
  const faults = report.violations.map((rule) => `${rule.id}: ${rule.nodes[0].failureSummary}`);
  return panel.scrollWidth > panel.clientWidth ? ["the results scroll sideways"] : faults;
}"""


@pytest.fixture(autouse=True)
def patience():
    """On a busy machine the index takes a while to load."""
    expect.set_options(timeout=60_000)
    yield
    expect.set_options(timeout=None)


def first_on_site(site, pages, selector):
    """The address and the words of the first heading that the selector finds in these pages."""
    for page in pages:
        article = BeautifulSoup((site / f"{page.name}.html").read_text("utf-8"), "lxml").article
        for heading in article.select(selector):
            if not heading.select(".math") and not heading.css.closest(".no-search"):
                words = heading.get_text().rstrip("#")
                return f"{page.name}.html#{heading.get('id') or heading.parent['id']}", words
    pytest.skip(f"empty parameter set: the course has no {selector}")


@pytest.fixture(scope="module")
def section(site):
    return first_on_site(site, of_kind("lesson"), "section:has(> p) > h2")


def link_to(page, address):
    return page.locator(f'{HITS} > a[href$="/{address}"]')


def test_results_come_while_typing_and_the_keyboard_leads_to_the_section(visit, section):
    address, words = section
    page = visit("index.html")
    loaded = page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
    assert not [name for name in loaded if re.search(r"/search(\.js|\.css|-index)", name)]
    fetched = []
    page.on("response", lambda response: fetched.append(response))
    page.keyboard.press("Control+k")
    page.keyboard.type(words)
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(f"for “{words}”")
    sizes = [int(response.headers.get("content-length", 0)) for response in fetched]
    assert 0 < sum(sizes) < 500_000

    for _ in page.locator(f"{HITS} a").all():
        page.keyboard.press("ArrowDown")
        if page.evaluate("document.activeElement.href").endswith(address):
            break
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{address}")
    expect(page.locator(":target > h2")).to_be_in_viewport()


@pytest.mark.parametrize("start", ["index.html", "search.html", "the same page"])
def test_back_returns_to_the_query_and_the_opened_results(visit, section, start):
    address, words = section
    page = visit(start if start.endswith(".html") else address.partition("#")[0])
    if start != "search.html":
        page.keyboard.press("Control+k")
    page.locator("input[name=q]:focus").fill(words)
    expect(link_to(page, address)).to_be_visible()
    for more in page.locator(".search-more:visible").all():
        more.click()
        expect(page.locator(f"{HITS} a:focus")).to_have_count(1)
    opened = page.locator(HITS).all_inner_texts()
    link_to(page, address).click()
    page.wait_for_url(f"**/{address}")
    page.go_back()
    expect(link_to(page, address)).to_be_focused()
    expect(page.locator("form:has(~ .search-panel) input")).to_have_value(words)
    assert page.locator(HITS).all_inner_texts() == opened


def test_a_slip_is_mended_and_an_empty_result_suggests_a_word(visit, section):
    word = max(re.findall("[a-z]+", section[1].lower()), key=len)
    page = visit(f"search.html?q=q{word}")
    expect(page.locator(".search-status")).to_contain_text(f"for “{word}”")
    page.locator("input[name=q]:focus").fill(f"q{word}q")
    page.locator(".search-status button").click()
    expect(page.locator(HITS).first).to_be_visible()


def test_on_a_phone_a_term_shows_its_definition_first_and_is_accessible(visit, site):
    glossaries = [page for page in PAGES if page.mentions(r"\{glossary\}")]
    address, term = first_on_site(site, glossaries, ".glossary > dt")
    page = visit("index.html", width=360, has_touch=True)
    page.add_style_tag(content="* { transition: none !important; }")
    page.locator("button.search-button:visible").tap()
    expect(page.locator("dialog form input")).to_be_focused()
    page.keyboard.type(term.upper())
    expect(page.locator(f"{HITS}:first-child.search-definition p").first).not_to_be_empty()
    assert not re.search(r"\\[a-z(]", page.locator(".search-hits").inner_text()), "raw TeX"
    magnifier, field = (page.locator(f"dialog form {tag}").bounding_box() for tag in ("i", "input"))
    assert magnifier["x"] + magnifier["width"] <= field["x"]
    page.evaluate(AXE_SCRIPT)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_selector(f"html[data-theme={scheme}]")
        assert page.evaluate(AUDIT) == []
    page.locator(f"{HITS} > a").first.tap()
    page.wait_for_function("end => decodeURI(location.href).endsWith(end)", arg=address)


def test_a_result_in_a_deeper_box_unfolds_it(visit, site):
    lessons = [page for page in PAGES if page.mentions("%deeper-start")]
    address, words = first_on_site(site, lessons, "details.deeper[id] > summary")
    page = visit(address.partition("#")[0])
    page.locator(".search-button-field:visible").click()
    page.keyboard.insert_text(words)
    link_to(page, address).click()
    expect(page.locator("details:target")).to_have_attribute("open", "")
    expect(page.locator("details:target > summary")).to_be_in_viewport()
    expect(page.locator("#pst-search-dialog")).to_be_hidden()


def test_a_copy_opened_from_a_folder_searches(browser, site, section):
    address, words = section
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(f"{(site / 'search.html').as_uri()}?{urlencode({'q': words})}")
        link_to(page, address).click()
        page.wait_for_url(f"{site.as_uri()}/{address}")


def test_a_query_stays_text_and_a_lost_index_is_not_taken_for_no_results(visit, section):
    query = '"<img src=x> zzyzx"'
    page = visit(f"search.html?{urlencode({'q': query})}")
    expect(page.locator(".search-status")).to_contain_text(f"No results for “{query}”. Try")

    page.route("**/uses-*.js", lambda route: route.abort())
    page.goto(page.url.partition("?")[0] + f"?{urlencode({'q': section[1]})}")
    expect(page.locator(".search-status")).to_contain_text("did not load")
    page.unroute("**/uses-*.js")
    page.keyboard.press("Enter")
    expect(link_to(page, section[0])).to_be_visible()
