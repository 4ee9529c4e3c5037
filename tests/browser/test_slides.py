import re
import unicodedata
from io import BytesIO

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from course_files import COURSE, name_of
from pypdf import PdfReader

DECKS, LECTURES = COURSE.decks, [lecture.page for lecture in COURSE.lectures.values()]
# The views are the same for every deck, so the one with most figures stands in for all.
BY_FIGURES = sorted(
    DECKS, key=lambda d: sum(c.source.count("book-figure") for c in d.document.cells)
)
on_one_deck = pytest.mark.parametrize("deck", BY_FIGURES[-1:], ids=name_of)
# The controls do not depend on the slides, and a lecture's deck loads sooner than a block's.
on_a_short_deck = pytest.mark.parametrize("deck", LECTURES[:1], ids=name_of)

# Each slide is then laid out as when it is shown, which is quicker than turning to each.
ALL_AT_ONCE = ".reveal .slides > section { display: block !important; visibility: hidden; }"

FAULTS = """() => {
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    const note = (fault) => faults.push(`slide ${index + 1}: ${fault}`);
    for (const box of slide.querySelectorAll(".content, pre:not(.notes *)")) {
      if (!box.clientHeight) note("is not laid out");
      const excess = [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
      if (Math.max(...excess) > 1) note("overflows");
    }
    if (index > 0 && !slide.querySelector(".notes")) note("has no notes");
    const broken = ".math:not(:has(math))";
    if (slide.querySelector(broken)) note("has a broken formula");
    if ([...slide.querySelectorAll("img")].some((i) => !i.naturalWidth)) note("lacks an image");
  }
  return faults;
}"""

# At 4:3, three quarters of the height gives the labels of a square figure 14 px at 1024 x 768.
SMALL_FIGURES = """() => Reveal.getSlides().filter((slide) => {
  const image = slide.querySelector("h2 + .book-figure:has(+ .notes) > img:only-child");
  if (!image) return false;
  const box = image.getBoundingClientRect(), shape = image.naturalWidth / image.naturalHeight;
  const width = Math.min(box.width, box.height * shape);
  const room = Math.max(width / innerWidth, width / shape / innerHeight);
  return room < (shape < 1.2 ? 0.75 : 0.6);
}).map((slide) => slide.id)"""

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll(".content :is(p, pre)")]
  .map((text) => parseFloat(getComputedStyle(text).fontSize)))"""

# Contrast takes most of axe's time, so it is tried on one of each set of texts that look alike.
PAGE_FAULTS = """async () => {
  const looks = new Map();
  for (const part of document.querySelectorAll("body *")) {
    const hasText = [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText || !part.checkVisibility({ visibilityProperty: true })) continue;
    const { color, fontSize, fontWeight } = getComputedStyle(part);
    const look = [part.tagName, color, fontSize, fontWeight];
    for (let below = part; below; below = below.parentElement) {
      const { backgroundColor, opacity } = getComputedStyle(below);
      look.push(backgroundColor, opacity);
    }
    const key = [...new Set(look)].join();
    if (part.textContent.length > (looks.get(key)?.textContent.length ?? 0)) looks.set(key, part);
  }
  const options = { resultTypes: ["violations"], preload: false };
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const reports = [
    await axe.run({ ...options, runOnly, rules: { "color-contrast": { enabled: false } } }),
    await axe.run([...looks.values()], { ...options, runOnly: ["color-contrast"] }),
  ];
  return reports.flatMap((each) => each.violations).map((v) => `${v.id} ${v.nodes[0].target}`);
}"""

WORDS = """Reveal.getSlides().map((slide) =>
  [...slide.querySelectorAll(":is(h1, h2, p, pre):not(.notes *, :has(.math))")]
    .map((part) => part.textContent))"""


def letters(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def accessibility_faults(page):
    page.evaluate("document.querySelectorAll('.answer').forEach((button) => button.click())")
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(PAGE_FAULTS)


@pytest.mark.parametrize("deck", [*DECKS, *LECTURES], ids=name_of)
def test_no_slide_overflows_or_is_broken_or_inaccessible(visit, site_url, deck):
    page = visit(f"{deck.name}.html")
    page.wait_for_function("Reveal.isReady()")
    page.add_style_tag(content=ALL_AT_ONCE)
    assert page.evaluate(FAULTS) == []
    if lecture := COURSE.lecture_with(deck.name):
        assert page.evaluate("Reveal.getTotalSlides()") > len(lecture.slides)
    if deck in [*DECKS, *LECTURES[1:2]]:  # Every lecture's own slides have the same form.
        page.goto(f"{site_url}{deck.name}.html?page")  # which hides no slide from axe
        assert accessibility_faults(page) == []


@on_a_short_deck
def test_the_slide_view_turns_is_accessible_and_follows_its_window(visit, deck):
    page = visit(f"{deck.name}.html")
    page.wait_for_function("Reveal.isReady()")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == 1
    assert accessibility_faults(page) == []
    page.set_viewport_size({"width": 360, "height": 720})
    page.wait_for_function("Reveal.getCurrentSlide().getBoundingClientRect().right <= 360")


@on_a_short_deck
def test_page_view_and_back_returns_to_the_same_slide(visit, deck):
    page = visit(f"{deck.name}.html")
    page.wait_for_function("Reveal.isReady()")
    dividers = "Reveal.getSlides().findLastIndex((slide) => slide.querySelector('.divider'))"
    for index in (page.evaluate(dividers), page.evaluate("Reveal.getTotalSlides()") - 1):
        page.evaluate("(index) => Reveal.slide(index)", index)
        with page.expect_navigation(url=re.compile(r"\?page")):
            page.get_by_role("link", name="Page view").click()
        page.evaluate("document.fonts.ready.then(() => null)")
        with page.expect_navigation(url=re.compile(r"\?slides")):
            page.get_by_role("link", name="Slide view").click()
        page.wait_for_function("Reveal.isReady()")
        assert page.evaluate("Reveal.getIndices().h") == index


@on_one_deck
def test_a_lone_figure_fills_the_slide(visit, deck):
    page = visit(f"{deck.name}.html", width=1024)
    page.wait_for_function("Reveal.isReady()")
    page.add_style_tag(content=ALL_AT_ONCE)
    for size in [{"width": 1024, "height": 768}, {"width": 1280, "height": 720}]:
        page.set_viewport_size(size)
        page.wait_for_function("Reveal.getConfig().height === 1280 * innerHeight / innerWidth")
        assert page.evaluate(SMALL_FIGURES) == []


@on_one_deck
def test_a_phone_gets_a_page_with_the_answers_folded(visit, deck):
    page = visit(f"{deck.name}.html", width=360, has_touch=True, is_mobile=True)
    for size in [{"width": 740, "height": 360}, {"width": 360, "height": 720}]:
        page.set_viewport_size(size)
        page.reload()
        page.evaluate("document.fonts.ready.then(() => null)")
        assert page.locator("section:visible").count() == page.locator("section").count()
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        assert page.evaluate(SMALLEST_TEXT) >= 13
    assert page.locator(".fragment:visible, .notes:visible").count() == 0
    assert accessibility_faults(page) == []  # It opens the answers.
    assert page.locator(".fragment:visible").count() == page.locator(".fragment").count()


@on_a_short_deck
def test_a_swipe_turns_the_slide_and_a_pinch_does_not(visit, deck):
    page = visit(f"{deck.name}.html", width=1024, has_touch=True)
    page.wait_for_function("Reveal.isReady()")
    screen = page.context.new_cdp_session(page)

    def drag(*fingers):
        # Chromium may hand a touch to the page later. The window hears it after the deck has.
        page.evaluate("""() => {
          window.lifted = false;
          addEventListener("touchend", ({ touches }) => (lifted = touches.length === 0));
        }""")
        for kind, moment in [("touchStart", 0), ("touchMove", 1)]:
            points = [{"id": n, "x": path[moment], "y": 300} for n, path in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function("lifted")
        return page.evaluate("Reveal.getIndices().h")

    assert drag((600, 400)) == 1
    assert drag((300, 500), (900, 800)) == 1


@on_one_deck
def test_the_handout_has_whole_slides_with_answers_and_no_notes(visit, deck):
    page = visit(f"{deck.name}.html")
    page.wait_for_function("Reveal.isReady()")
    assert page.get_by_role("button", name="Print handout").is_visible()
    handout = page.pdf(format="A4")
    assert (b"CourseMaths" in handout) == (page.locator("math").count() > 0)  # formulas are drawn
    sheets = [letters(sheet.extract_text()) for sheet in PdfReader(BytesIO(handout)).pages]
    for words in page.evaluate(WORDS):
        assert any(all(letters(part) in sheet for part in words) for sheet in sheets), words
    notes = [letters(note) for note in page.locator(".notes").all_text_contents()]
    assert not [note for note in notes if len(note) > 60 and note in "".join(sheets)]
    assert page.locator("main.reveal").count() == 1


@pytest.mark.parametrize("other", LECTURES[1:2], ids=name_of)
def test_the_speaker_view_turns_slides_survives_a_reload_and_follows(visit, site_url, other):
    page = visit(f"{LECTURES[0].name}.html")
    page.wait_for_function("Reveal.isReady()")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    shows = """([name, index]) => frames.length === 2 && [0, 1].every((n) =>
      frames[n].location.pathname.endsWith(`${name}.html`)
      && frames[n].Reveal?.isReady() && frames[n].Reveal.getIndices().h === index + n)"""
    speaker.wait_for_function(shows, arg=[LECTURES[0].name, 0], polling=200)
    speaker.keyboard.press("ArrowRight")
    page.wait_for_function("Reveal.getIndices().h === 1")
    speaker.reload()
    speaker.wait_for_function(shows, arg=[LECTURES[0].name, 1], polling=200)
    notes = page.locator("section.present .notes").text_content()
    assert speaker.get_by_role("region", name="Notes").text_content() == notes

    page.goto(f"{site_url}{other.name}.html")
    speaker.wait_for_function(shows, arg=[other.name, 0], polling=200)
    assert not any(frame.locator("nav").is_visible() for frame in speaker.frames[1:])
