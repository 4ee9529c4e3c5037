"""Quizzes, practice, mock exams and the record that they share, as a student uses them."""

import json
import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from course_files import COURSE, PAGES, name_of, of_kind
from page_audits import screen_faults, wcag_faults
from playwright.sync_api import expect

SAMPLE = Path(__file__).parents[1] / "records" / "version-1.json"
QUIZZES = [p for p in of_kind("quiz") if p.document.boxes("question") and not p.optional]
MOCKS = [page for page in PAGES if page.document.boxes("mock-exam") and COURSE.bank]
BLOCKS = [block for block in COURSE.blocks if len(block.core("lesson")) > 1]
one_quiz = pytest.mark.parametrize("quiz", QUIZZES[:1], ids=name_of)
practice_page = pytest.mark.parametrize("practice", of_kind("practice"), ids=name_of)

STORED = "JSON.parse(localStorage.getItem('dmcourse-record:/some-fork/'))"
RIGHT, WRONG, ADVICE = "right", "wrong", "advice"
TYPED = {
    (0.43, 2, ""): {
        RIGHT: ["0.43", ",43", "43%", "43 per cent", "0.4286", "3/7", "= 0,43", "0.43.", "F1=.43"],
        WRONG: ["0.44", "0.424", "-0.43", "negative 0.43", "44%"],
        ADVICE: ["43", "0.43%", "0.4", "", "?", "0.43 or 0.5", "0.4-0.5", "1/0", "<0.43"],
    },
    (43, 0, "%"): {RIGHT: ["43", "43 %", "42.9%", "3/7"], WRONG: ["0.43%"], ADVICE: ["0.43"]},
    (33.3, 1, "%"): {RIGHT: ["100/3", "1/3", "33⅓", "33 1/3 %"], WRONG: ["2/3", "200/3"]},
    (11500, 0, "PLN"): {
        RIGHT: ["11500 PLN", "11.500", "11,500", "11 500 zł", "PLN11,500.00", "11'500", "11.5k"],
        WRONG: ["11499", "11.5", "1150 złotych"],
        ADVICE: ["$11,500", "115 hundred", "11,500%", "11.5 tys.", "not 11500", "over 900"],
    },
    (1650, 0, "NT$"): {RIGHT: ["NT$1,650", "1650 TWD", "$1650"], WRONG: ["-NT$1650"]},
    (8.1, 2, "million PLN"): {
        RIGHT: ["8.10", "8.10 million", "8.1m PLN", "8,100,000", "8100k"],
        WRONG: ["8.1 thousand", "8.1 bn", "81"],
    },
    (150, 0, "customers"): {RIGHT: ["150 customers"], WRONG: ["150.5"], ADVICE: ["150,000"]},
    (150, 0, ""): {RIGHT: ["about 150", "150 times"], ADVICE: ["150 customers", "150%"]},
    (1.5, 2, ""): {
        RIGHT: ["1.5", "1,500", "3/2", "1½", "1 1/2"],
        WRONG: ["1.49", "15", "½", "11/2"],
        ADVICE: ["1 and a half", "3 halves", "1+1/2", "1 5"],
    },
    (-0.69, 2, ""): {
        RIGHT: ["–0.69", "− 0,693", "-.69", "minus 0.69"],
        WRONG: ["0.69"],
        ADVICE: ["(0.69)", "0.69-", "--0.69", "0.69 below zero"],
    },
    (0.2, 2, ""): {RIGHT: ["1/5", "1 / 5", "2e-1", "400/2,000", "R² = 0.2"], WRONG: ["5/1"]},
    (1.5, 1, "percentage points"): {
        RIGHT: ["1,5 pp", "+/- 1.5", "30 / 2 000", "1.5%", "1.5 points", "1.5 p.p."],
        ADVICE: ["0.015", "sqrt(0.09/400)", "√2.25", "ln 4.5", "1.2²"],
    },
}


def go(page, site_url, target):
    page.goto(f"{site_url}{target.name}.html")


def assert_accessible(page):
    assert screen_faults(page) + wcag_faults(page) == []


def answer(question, right):
    """By keyboard."""
    if question.locator(".option").count():
        question.locator(f".option.{RIGHT if right else WRONG} summary").first.press("Enter")
    else:
        key = question.locator(".numeric-option").first.get_attribute("data-value")
        question.locator("input").fill(key if right else "987654321")
        question.locator("input").press("Enter")


def tap(target):
    """Returns once the page has had the click, which Chromium may send later."""
    target.page.evaluate("""() => {
      window.clicked = false;
      addEventListener("click", () => (clicked = true), { capture: true });
    }""")
    target.tap()
    target.page.wait_for_function("clicked")


def load(page, content):
    page.locator(".home-record details").evaluate("box => box.open = true")
    file = {"name": "course-record.json", "mimeType": "application/json", "buffer": content}
    page.locator(".record-controls input").set_input_files(file)
    return page.locator(".record-controls > p").last


def merged(page, own, other):
    """The record of a device that holds `own`, after loading the file of another."""
    page.evaluate("r => localStorage['dmcourse-record:/some-fork/'] = JSON.stringify(r)", own)
    expect(load(page, json.dumps(other).encode())).to_contain_text("now part")
    expect(page.locator(".record-controls input")).to_have_value("")
    return page.evaluate(STORED)


@one_quiz
def test_numbers_are_read_as_people_type_them(visit, quiz):
    page, misjudged = visit(f"{quiz.name}.html"), []
    for (value, decimals, unit), verdicts in TYPED.items():
        for verdict, typed in ((v, text) for v, texts in verdicts.items() for text in texts):
            asked = [typed, [value], {"decimals": decimals, "unit": unit}]
            found = page.evaluate("asked => typedNumbers.judge(...asked)", asked)
            if {0: RIGHT, -1: WRONG}.get(found, ADVICE) != verdict:
                misjudged.append((typed, value, found))
    assert misjudged == []


@pytest.mark.parametrize("quiz", QUIZZES, ids=name_of)
def test_each_printed_number_gets_its_own_feedback(visit, quiz):
    misjudged = visit(f"{quiz.name}.html").evaluate("""() =>
      [...document.querySelectorAll(".numeric-option")].filter((option) => {
        const question = option.closest(".question");
        question.querySelector("input").value = option.firstElementChild.textContent.slice(11, -1);
        question.querySelector("form").requestSubmit();
        const said = question.querySelector("[role=status]").textContent;
        return said !== option.querySelector(".feedback").textContent;
      }).map((option) => option.textContent)""")
    assert misjudged == []


@one_quiz
def test_answers_and_mistakes_survive_a_reload_until_she_starts_again(visit, quiz):
    page = visit(f"{quiz.name}.html", width=360)
    scored = page.locator(".question:not(.optional)")
    first, others = scored.first, page.locator(".question:not(.optional):has(.numeric)").all()[1:2]
    answer(first, right=False)
    answer(first, right=True)
    for question in others:
        answer(question, right=True)
        question.locator("input").fill("1")
        expect(question.get_by_role("status")).to_be_empty()
    page.reload()
    score = f"Answered {1 + len(others)} of {scored.count()}; {len(others)} right at"
    expect(page.locator(".quiz-score")).to_contain_text(score)
    expect(page.locator(".quiz-mistakes li")).to_have_count(1)
    expect(first.locator(".feedback.right:visible")).to_have_count(1)
    for option in first.locator(".option.wrong[open] summary").all():
        option.dblclick()
        expect(first.locator(".feedback.wrong:visible")).to_have_count(1)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".quiz-score")).to_contain_text("Answered 0 of")
    assert f"quiz/{first.get_attribute('data-id')}" in page.evaluate(STORED)["restarts"]


@one_quiz
def test_a_half_done_quiz_opens_where_she_was(visit, site_url, quiz):
    page = visit(f"{quiz.name}.html", width=360)
    expect(page.locator("article h1").first).to_be_in_viewport()
    scored = page.locator(".question:not(.optional)").all()
    for before, last in zip(scored[-2:-1], scored[-1:], strict=False):
        answer(before, right=True)
        page.goto("about:blank")
        go(page, site_url, quiz)
        expect(last.locator("legend")).to_be_in_viewport()
        expect(last).to_be_focused()


@one_quiz
def test_a_second_tab_follows_the_first(visit, site_url, quiz):
    page = visit(f"{quiz.name}.html")
    other = page.context.new_page()
    go(other, site_url, quiz)
    answer(page.locator(".question:not(.optional)").first, right=True)
    expect(other.locator(".quiz-score")).to_contain_text("1 right at")
    expect(other.locator(".feedback.right:visible")).to_have_count(1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    expect(other.locator(".feedback.right:visible")).to_have_count(0)


@one_quiz
def test_a_verdict_outlives_its_option_and_follows_a_corrected_key(visit, quiz):
    page = visit(f"{quiz.name}.html")
    kept = page.evaluate("""() => [...document.querySelectorAll(".option.right")].slice(0, 2)
      .map((option, n) => {
        const { id } = option.closest(".question").dataset;
        record.put("quiz", id, { right: n > 0, tries: [n ? "reworded" : option.dataset.key] });
        return id;
      })""")
    page.reload()
    assert all(page.evaluate(STORED)["quiz"][name]["right"] for name in kept)


@one_quiz
def test_a_quiz_works_without_javascript_and_without_storage(visit, quiz):
    page = visit(f"{quiz.name}.html", java_script_enabled=False)
    for box in page.locator(".option.right").all()[:1] + page.locator(".numeric").all()[:1]:
        box.locator("summary").click()
        expect(box.locator(".feedback.right")).to_be_visible()
    page = visit(f"{quiz.name}.html")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException(); } }")
    answer(page.locator(".question:not(.optional)").first, right=True)
    expect(page.locator(".quiz-score")).to_contain_text("1 right at")
    expect(page.locator(".record-trouble")).to_contain_text("until you leave the page")


@one_quiz
@pytest.mark.parametrize("agent", ["Firefox/140.0", "Chrome/140.0"])
def test_only_firefox_in_a_folder_warns_of_a_record_for_each_page(
    browser, site, visit, quiz, agent
):
    expect(visit(f"{quiz.name}.html", user_agent=agent).locator(".record-trouble")).to_be_empty()
    with browser.new_context(offline=True, user_agent=agent) as context:
        page = context.new_page()
        page.goto((site / f"{quiz.name}.html").as_uri())
        answer(page.locator(".question").first, right=True)
        page.reload()
        expect(page.locator(".first-try").first).to_contain_text("right")
        warning = page.locator(".record-trouble").text_content()
    assert ("separate record" in warning) == ("Firefox" in agent)


def test_a_version_1_file_loads_whole_and_a_bad_one_changes_nothing(visit):
    page, sample = visit("index.html"), json.loads(SAMPLE.read_text("utf-8"))
    as_notepad_saves_it = b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n")
    expect(load(page, as_notepad_saves_it)).to_contain_text("now part of your record")
    for content, cause in [
        (json.dumps(sample | {"version": 2}), "newer version"),
        (json.dumps(sample)[:-20], "damaged"),
        (json.dumps(sample | {"quiz": {"a-choice": {"right": "yes"}}}), "damaged"),
        (json.dumps(sample | {"pages": []}), "damaged"),
        (" " * 3_000_000, "too large"),
        ("null", "damaged"),
    ]:
        expect(load(page, content.encode())).to_contain_text(cause)
    older = {"a-choice": {"right": True, "tries": [], "at": "2020-01-01T00:00:00.000Z"}}
    expect(load(page, json.dumps(sample | {"quiz": older}).encode())).to_contain_text("now part")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    assert json.loads(Path(download.value.path()).read_text("utf-8")) == sample | {"restarts": {}}


def test_starting_again_survives_a_merge_in_either_direction(visit):
    page, old = visit("index.html"), json.loads(SAMPLE.read_text("utf-8"))
    restart, since = ({"at": f"2026-12-0{day}T00:00:00.000Z"} for day in (1, 2))
    old["mocks"]["1/a_case-77aa01bd/0/0"] = {"answer": "earned", **since}  # to the first sitting
    second_paper = {"2/another-00000000": {"answer": "B", "at": "2026-11-01T00:00:00.000Z"}}
    old["mocks"] |= second_paper
    anew = {"1/a_calculation-0c1f5a9e": {"answer": "A", **since}}
    restarts = {"mocks/1": restart, "quiz/a-choice": restart}
    again = old | {"quiz": {}, "mocks": anew, "restarts": restarts}
    for own, other in [(old, again), (again, old)]:
        both = merged(page, own, other)
        assert both["mocks"] == anew | second_paper and list(both["quiz"]) == ["a-typed-number"]
        assert both["practice"] == old["practice"] and both["restarts"] == restarts
    begun_later = old | {"mocks": anew}
    assert merged(page, again | {"mocks": {}}, begun_later)["mocks"] == anew


def test_a_later_visit_on_another_device_does_not_undo_a_tick(visit):
    page, sample = visit("index.html"), json.loads(SAMPLE.read_text("utf-8"))
    ticked = {"done": True, "at": "2030-01-01T00:00:00.000Z"}
    visited = {"done": False, "at": "2030-02-01T00:00:00.000Z"}
    for pages in ({"a": ticked, "b": visited}, {"a": visited, "b": ticked}):
        load(page, json.dumps(sample | {"pages": pages}).encode())
        expect(page.locator(".record-controls input")).to_have_value("")
    assert page.evaluate(STORED)["pages"] == dict.fromkeys("ab", visited | {"done": True})


@one_quiz
def test_a_newer_record_in_the_browser_is_left_alone(visit, quiz):
    page, newer = visit(f"{quiz.name}.html"), {"format": "dmcourse-record", "version": 2}
    page.evaluate("r => localStorage['dmcourse-record:/some-fork/'] = JSON.stringify(r)", newer)
    page.reload()
    answer(page.locator(".question").first, right=True)
    expect(page.locator(".record-trouble")).to_contain_text("newer version")
    assert page.evaluate(STORED) == newer


@pytest.mark.parametrize("block", BLOCKS[:1], ids=lambda block: block.home.name)
def test_the_home_and_block_pages_say_what_comes_next(visit, site_url, block):
    first, second = [page for page in block.pages[1:] if not page.optional][:2]
    page = visit(f"{first.name}.html", width=360)
    page.get_by_label("I have worked through this page").check()
    for target in (block.home, COURSE.listed[0]):
        go(page, site_url, target)
        expect(page.locator(".next")).to_contain_text("Next comes")
        expect(page.locator(".next a")).to_have_attribute("href", f"{site_url}{second.name}.html")
        assert_accessible(page)
    expect(page.locator(".home-progress .blocks")).to_contain_text("1 of")


@one_quiz
@practice_page
def test_a_miss_comes_back_at_growing_intervals(visit, site_url, quiz, practice):
    page = visit(f"{quiz.name}.html", width=360)
    missed = page.locator(".question:not(.optional)").first
    name, day, waits = missed.get_attribute("data-id"), datetime(2031, 3, 29, 12), []
    answer(missed, right=False)
    page.clock.set_fixed_time(day)
    go(page, site_url, practice)
    expect(page.locator(".practice-blocks :checked")).to_have_count(1)
    expect(page.locator(".practice-mistakes li")).to_have_count(1)
    asked = page.locator(".practice-stage .question")
    for _ in range(3):
        page.get_by_role("button", name="Start a round").press("Enter")
        while asked.get_attribute("data-id") != name:
            page.get_by_role("button", name="Skip").press("Enter", timeout=5000)
        answer(asked, right=True)
        due = datetime.fromisoformat(page.evaluate(STORED)["practice"][name]["due"] + "T12:00")
        waits, day = [*waits, due - day], due
        page.clock.set_fixed_time(day)
    assert waits == [timedelta(days) for days in (1, 3, 7)]
    expect(page.locator(".practice-mistakes li")).to_have_count(0)
    expect(asked.locator(".taught-in a")).to_be_visible()
    assert_accessible(page)


@practice_page
def test_a_round_survives_a_reload_and_a_double_tap(visit, practice):
    page = visit(f"{practice.name}.html", width=360, has_touch=True)
    asked = page.locator(".practice-stage .question")
    page.get_by_role("button", name="Start a round").press("Enter")
    answer(asked, right=False)
    shown, noted = asked.inner_text(), page.evaluate(STORED)["practice"]
    page.reload()
    assert asked.inner_text() == shown

    page.evaluate("performance.now = () => 0")  # However slow the machine, no time passes.
    tap(page.get_by_role("button", name=re.compile("Next question|Finish")))
    for target in asked.locator("summary").all()[:1]:
        tap(target)
    assert page.evaluate(STORED)["practice"] == noted
    page.evaluate("performance.now = () => 1000")
    for target in asked.locator("summary").all()[:1]:
        tap(target)
        assert len(page.evaluate(STORED)["practice"]) == 2


@practice_page
def test_the_home_page_counts_just_what_practice_asks(visit, site_url, practice):
    page = visit(f"{practice.name}.html")
    page.locator(".practice-blocks input").evaluate_all("all => all.map(b => b.checked = true)")
    page.locator(".practice-blocks").dispatch_event("change")
    offered = re.search(r"(\d+) not yet tried", page.locator(".practice").inner_text())[1]
    go(page, site_url, COURSE.listed[0])
    expect(page.locator(".home-progress .where")).to_be_hidden()  # for a newcomer
    page.evaluate("""() => {
      const asked = JSON.parse(document.querySelector(".home-progress").dataset.asked);
      for (const id of [...asked, "optional-or-removed"]) schedule.note(id, false);
      dispatchEvent(new Event("record-changed"));
    }""")
    expect(page.get_by_text(f"You have {offered} question")).to_be_visible()


@practice_page
def test_each_fresh_calculation_accepts_its_own_key(visit, practice):
    faults = visit(f"{practice.name}.html").evaluate("""() =>
      [...document.querySelectorAll(".fresh")].flatMap((kind) =>
        JSON.parse(kind.dataset.draws).filter((innerHTML) => {
          const question = make("div", { innerHTML });
          const printed = question.querySelector(".if-you-got").textContent.slice(11, -1);
          return !wireQuestion(question, () => {})(printed);
        }))""")
    assert faults == []


@pytest.mark.parametrize("mock", MOCKS, ids=name_of)
def test_a_mock_is_sat_without_an_answer_in_sight_and_marks_itself(visit, mock):
    page = visit(f"{mock.name}.html", width=360)
    letters = page.eval_on_selector_all("[data-letter]", "all => all.map(a => a.dataset.letter)")
    points = int(page.locator("[data-letter]").first.get_attribute("data-points"))
    groups = page.get_by_role("radiogroup")
    groups.first.locator(f"input[value={letters[0]}]").check()
    groups.last.locator(f"input:not([value={letters[-1]}])").first.check()
    for field in page.locator("textarea").all()[:1]:
        field.fill("A line of working\n" * 12)
        assert field.evaluate("field => field.scrollHeight <= field.clientHeight")
        field.fill("<b>My answer</b>")
    page.reload()
    expect(page.locator(":is(.why, .steps, .taught-in):visible")).to_have_count(0)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Hand in and mark").press("Enter")
    page.reload()
    result = page.locator(".mock-result")
    expect(result).to_contain_text(f"Part A: {points} of {points * len(letters)} points")
    expect(page.locator(".why:visible")).to_have_count(len(letters))
    named = result.locator("li > a:first-child").evaluate_all("all => all.map(a => a.href)")
    lost = page.locator(".mock-question:has(.feedback.wrong) .taught-in a")
    lost = set(lost.evaluate_all("all => all.map(a => a.href)"))
    assert set(named) <= lost and len(named) == min(5, len(lost))
    assert page.evaluate(STORED)["pages"].get(mock.name, {}).get("done") or mock.block is None
    for step in page.locator(".steps input").all()[:1]:
        expect(page.locator("textarea").first).to_have_value("<b>My answer</b>")
        step.check()
        earned = int(step.get_attribute("value"))
        expect(result).to_contain_text(f"by your own ticks: {earned} of")
        expect(result).to_contain_text(f"Total: {points + earned} of")
    assert_accessible(page)


@pytest.mark.parametrize("mock", MOCKS[:1], ids=name_of)
def test_a_mock_warns_at_its_top_and_ranks_sections_by_the_points_lost(visit, mock):
    page = visit(f"{mock.name}.html")
    page.on("dialog", lambda dialog: dialog.accept())
    page.add_init_script("""Storage.prototype.setItem = function (key, value) {
      if (this === localStorage && this.getItem(key) !== value) throw new DOMException("full");
    }""")
    page.reload()
    expect(page.get_by_text("only until you leave the page")).to_be_in_viewport()
    # Each question names a section of its own, and all but the first one that they share.
    page.evaluate("""() => document.querySelectorAll("[data-letter] .taught-in").forEach((p, n) =>
      p.innerHTML = `<a href="#own-${n}">own</a>` + (n ? '<a href="#shared">shared</a>' : ""))""")
    page.get_by_role("button", name="Hand in and mark").press("Enter")
    named = page.locator(".mock-result li > a:first-child").evaluate_all("a => a.map(a => a.hash)")
    if page.locator(".feedback ~ .taught-in").count() > 3:
        assert named[:2] == ["#shared", "#own-0"]


def test_the_home_page_shows_the_next_meeting(visit):
    page = visit("index.html")
    panel = page.locator(".next-meeting")
    days = json.loads(panel.get_attribute("data-days"))
    if days[0]["day"]:
        page.clock.set_fixed_time(f"{days[0]['day']}T12:00:00")
        page.reload()
    expect(panel.locator("a").first).to_have_text(days[0]["title"])
    if not days[0]["day"]:  # Then it goes by the lessons that she has ticked off.
        for lesson in days[0]["read"]:
            page.evaluate("name => record.put('pages', name, {done: true})", lesson["name"])
        page.reload()
        following = next(day for day in days[1:] if day["read"])
        expect(panel.locator("a").first).to_have_text(following["title"])
