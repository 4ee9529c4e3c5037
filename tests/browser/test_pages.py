"""Every page: on a phone, at a desk in light and dark, and on paper."""

import gzip
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from course_files import PAGES, SITE, of_kind
from page_audits import paper_faults, screen_faults, wcag_faults

ADDRESSES = [f"{page.name}.html" for page in PAGES if page.kind != "deck"]
WITH_EVERY_FRAME = {f"{page.name}.html" for page in {p.kind: p for p in PAGES}.values()}
LIGHT = {"index.html", *(f"{page.name}.html" for page in of_kind("lesson"))}

# On a slow connection, Chromium fetches a picture when it is 2,500 px below the screen.
FETCHED = """() => [
  location.href,
  ...performance.getEntriesByType("resource").map((file) => file.name),
  ...[...document.images].filter((image) =>
    image.checkVisibility() && image.getBoundingClientRect().top < innerHeight + 2500
  ).map((image) => image.src),
]"""
SHIFT = """() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  return observer.takeRecords().reduce((sum, shift) => sum + shift.value, 0);
}"""
NOT_SHOWN = """async () => [
  ...(await Promise.all([...document.images].map((image) => {
    image.loading = "eager";
    return image.decode().then(() => [], () => [image.src]);
  }))).flat(),
  ...[...document.querySelectorAll("article .math")].filter((formula) =>
    !formula.querySelector("math")
  ).map((formula) => formula.textContent),
]"""

# axe spends its time on each of a page's thousands of code tokens. One token of each kind on each
# background says as much, so the others become plain text.
PREPARE = """() => {
  document.querySelectorAll("article details:not(.hide)").forEach((box) => (box.open = true));
  const seen = new Set();
  for (const code of document.querySelectorAll("pre")) {
    const ground = code.closest(".cell_input, .cell_output, .admonition, article").className;
    for (const token of code.querySelectorAll("span")) {
      if (seen.has(ground + token.className)) token.replaceWith(token.textContent);
      seen.add(ground + token.className);
    }
    code.normalize();
  }
}"""
NO_TRANSITIONS = "*, ::before, ::after { transition: none !important; }"


@cache
def compressed_size(path):
    return len(gzip.compress((SITE / path).read_bytes(), 6))


@pytest.mark.parametrize("address", [*ADDRESSES, "search.html?q=threshold"])
def test_page(visit, site_url, pytestconfig, address):
    page = visit(address, width=360)
    # `make check` passes --changed, and a heavy page must not stop a fork from publishing.
    if address in LIGHT and not pytestconfig.getoption("changed"):
        files = {url.removeprefix(site_url) for url in page.evaluate(FETCHED) if site_url in url}
        assert sum(compressed_size(unquote(urlsplit(file).path)) for file in files) < 400_000
        assert page.evaluate(SHIFT) < 0.1, "the text jumps while the page loads"
    assert page.evaluate(NOT_SHOWN) == []
    page.add_style_tag(content=NO_TRANSITIONS)
    page.evaluate(PREPARE)
    # Every page has the same frame, and its article the same elements at any width.
    framed = address in WITH_EVERY_FRAME or address.startswith("search")
    part = "html" if framed else "article"
    # The text has the same colours at any width; test_reading.py weighs those of a phone's parts.
    assert screen_faults(page) + wcag_faults(page, colours=False, within=part) == [], "at 360 px"

    page.set_viewport_size({"width": 1280, "height": 720})
    assert screen_faults(page) + wcag_faults(page, others=framed, within=part) == [], "at 1280 px"

    page.emulate_media(color_scheme="dark")  # The dark theme changes nothing but colours.
    page.wait_for_selector("html[data-theme=dark]")
    assert wcag_faults(page, others=False, within=part) == [], "in the dark theme"

    assert paper_faults(page) == [], "on paper"


def test_one_faint_paragraph_among_many_would_be_noticed(visit):
    page = visit("index.html")
    page.locator("article p:visible").last.evaluate("last => (last.style.color = '#ccc')")
    assert "color-contrast" in wcag_faults(page, others=False)[0]
