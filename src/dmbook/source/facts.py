"""What pages may quote of the settings, as in {{ pass_mark }} or {{ schedule }}."""

from datetime import date
from typing import Any

from .course import Course
from .lab_facts import its_sittings, what_is_marked
from .markup import literal
from .meetings import Meeting
from .page import Block, Page
from .phrases import deadline, duration, lab_link, link, where_to_hand_in
from .schedule import schedule, stages
from .spelling import WEEKDAYS, joined, spoken

RULES = {"hand_in": "Where to hand in", "late_work": "Late work", "resit": "Resit"}


def facts(course: Course, page: Page) -> dict[str, Any]:
    settings, term = course.settings, course.term
    block = next((block for block in course.blocks if block.number == page.block), None)
    return {
        "title": literal(course.title),
        "instructor": {key: literal(value) for key, value in settings.instructor},
        "contact": _contact(course),
        "rules": _rules(course),
        "meeting": {meeting.number: meeting.name for meeting in term.meetings},
        "weekday": joined([WEEKDAYS[day] for day in term.weekdays]) or "weekday",
        "term": _term(course),
        "schedule": schedule(course),
        "stages": stages(course),
        "due": {what: meeting.when for what, meeting in term.deadlines.items()},
        "deadline": {what: deadline(meeting) for what, meeting in term.deadlines.items()},
        "defences": _when(term.defences),
        "exam_day": term.exam.when,
        "midterm": _midterm(course),
        "block_time": _block_time(course, block) + _project_labs(course, block) if block else "",
        "project_weight": f"{settings.project_weight}%",
        "exam_weight": f"{settings.exam_weight}%",
        "midterm_weight": f"{settings.midterm_weight}%",
        "lab_weight": f"{settings.lab_weight}%",
        "weights": _weights(course),
        "marked_labs": _marked_labs(course),
        "pass_mark": f"{settings.pass_mark}%",
        "rubric": {criterion: f"{weight}%" for criterion, weight in settings.rubric.items()},
        "formulas": course.formulas if page.mentions(r"\{\{\s*formulas") else "",
        "revision_sheets": joined(
            [link(p, f"Block {p.block}") for p in course.pages.values() if p.kind == "revision"]
        ),
        "get_the_package": _get_the_package(course),
        "instructors_guide": _instructors_guide(course),
    }


def place_in_term(course: Course, page: Page) -> str:
    """What a page says under its title about its place in this term."""
    said = []
    if meeting := course.set_reading.get(page.name):
        said.append(
            f"Set reading. Read this before the meeting {meeting.when}, which builds on it."
        )
        said.append("No meeting teaches it, and the exam does not ask about it.")
    elif page.optional and page.kind != "solutions":
        said.append("Optional. This is outside the schedule, and the exam does not ask about it.")
    if page.needs_network:
        said.append("Its code downloads what it needs, so it was not run when this page was built.")
    marked = page in course.marked_labs
    said += ["This lab is marked."] * marked
    for day in course.term.calendar if page.kind == "lab" else ():
        if any(due.page == page.name for due in day.due):
            said.append(f"It is due {deadline(day)}.")
            said.append(f"Where to hand in: {where_to_hand_in(course).rstrip('.')}.")
    if marked:
        said += what_is_marked(course.lab_of(page))
    if page.kind == "lab":
        said += its_sittings(course.lab_of(page))
    if page.kind == "lab" and (lab := course.lab_of(page)).held_back and lab.release != date.max:
        said.append(f"Its solutions appear on {spoken(lab.release or date.max)}.")
    return " ".join(said)


def _when(meetings: list[Meeting]) -> str:
    names = [meeting.name for meeting in meetings]
    if len(names) > 3:
        return f"{len(names)} times, from {names[0]} to {names[-1]}"
    return joined([meetings[0].when, *names[1:]])


def _term(course: Course) -> str:
    meetings, weekdays = course.term.meetings, course.term.weekdays
    days = joined([f"{WEEKDAYS[day]}s" for day in weekdays])
    text = f"{len(meetings)} meetings, " + (f"on {days}" if days else "one a week")
    if labs := joined([f"{WEEKDAYS[day]}s" for day in sorted(set(course.settings.lab_days))]):
        text += f" (lab classes on {labs})"
    return text + (f", from {meetings[0].name} to {meetings[-1].name}" if meetings[0].day else "")


def _block_time(course: Course, block: Block) -> str:
    if block.closing:
        defences, exam = _when(course.term.defences), course.term.exam.when
        if defences == exam:
            return f"The defences are {defences}, and the written exam follows them."
        return f"The defences are {defences}, and the written exam is {exam}."
    if block.number not in course.minutes:
        free = block.home.name not in course.set_reading
        return "This block has no meeting." + " Take it at your own pace." * free
    minutes = course.minutes[block.number]
    what = {"lesson": "the core lessons", "lab": "lab work", "quiz": "the quiz"}
    parts = [f"{duration(minutes[kind])} for {what[kind]}" for kind in what if minutes[kind]]
    text = f"This block meets {_when(course.term.of_block(block.number))}. Allow {joined(parts)}."
    if optional := [link(page) for page in block.pages if course.may_be_skipped(page)]:
        text += (
            f" If time is short, leave out {joined(optional)}, which the exam does not ask about."
        )
    return text


def _project_labs(course: Course, block: Block) -> str:
    """Said in the block that lists such a lab, and in the block that it follows."""
    text = ""
    for name, start in course.project_labs.items():
        lab = course.pages[name]
        if block.number in (lab.block, *start.blocks[-1:]):
            time = duration(lab.document.front_matter["minutes"])
            text += (
                f" After the meeting {start.when}, allow {time} for {lab_link(lab)},"
                " which prepares you for the project."
            )
    return text


def _weights(course: Course) -> str:
    settings = course.settings
    shares = {
        "the project": settings.project_weight,
        "the labs": settings.lab_weight,
        "the mid-term": settings.midterm_weight,
        "the exam": settings.exam_weight,
    }
    return joined([f"{share}% for {what}" for what, share in shares.items() if share])


def _midterm(course: Course) -> str:
    if days := course.term.holding("midterm"):
        return f"The mid-term is {days[0].when}, and covers the blocks that are finished by then."
    return "Your instructor will announce the mid-term's day." * bool(
        course.settings.midterm_weight
    )


def _marked_labs(course: Course) -> str:
    if not (labs := course.marked_labs):
        return "Labs and quizzes are practice, and carry no marks."
    counts = "counts" if len(labs) == 1 else "count equally, and together"
    rest = "Quizzes" if len(labs) == len(course.labs) else "The other labs and the quizzes"
    return (
        f"{joined([lab_link(lab) for lab in labs])} {counts} for {course.settings.lab_weight}% "
        f"of your total. {rest} are practice, and carry no marks."
    )


def _contact(course: Course) -> str:
    instructor = course.settings.instructor
    lines = {
        "Taught by": course.byline,
        "Email": instructor.email,
        "Office hours": instructor.office_hours,
    }
    return "\n".join(f"- **{name}:** {literal(text)}" for name, text in lines.items() if text)


def _rules(course: Course) -> str:
    rules = dict(course.settings.rules) | {"hand_in": where_to_hand_in(course)}
    return "\n".join(
        f"- **{RULES[name]}:** {literal(text)}" for name, text in rules.items() if text
    )


def _instructors_guide(course: Course) -> str:
    guide, repository = "docs/instructors.md", course.repository
    if repository and repository.holds_source and (course.root / guide).is_file():
        return f"[instructor's guide](https://github.com/{repository.slug}/blob/HEAD/{guide})"
    return f"instructor's guide, {literal(guide)} in the course's source,"


def _get_the_package(course: Course) -> str:
    if course.repository and not course.repository.holds_source:
        return (
            "Make a folder for the course. Download {package}`the course's package` and unpack the "
            "ZIP file there."
        )
    slug = course.repository and course.repository.slug
    where = f"<https://github.com/{slug}>" if slug else "the address that your instructor gives you"
    return (
        f"The course's repository is at {where}. Clone it with `git clone`, or choose "
        "**Code → Download ZIP** on its GitHub page and unpack the file."
    )
