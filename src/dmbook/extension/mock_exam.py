"""The {mock-exam} directive: a paper to sit on screen, its files to print, and its folded key."""

import json
import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from PIL import Image
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ..exam import wording
from ..exam.bank import load_bank
from ..exam.paper import Item, Paper, draw_mock
from ..exam.questions import MOCKS, Figure
from ..source.markup import bullets
from .boxes import folded, html_element, taught_in
from .project import course_of


class MockExam(SphinxDirective):
    """Takes no seed, so that no page can publish a real paper. It must end its page."""

    has_content = True  # an introduction, shown only if there is a paper
    option_spec = {"number": lambda text: int(directives.choice(text, list(map(str, MOCKS))))}

    def run(self) -> list[nodes.Node]:
        course = course_of(self.env.app)
        if not course.bank:
            return [nodes.paragraph(text="This course publishes no mock exam.")]
        paper = draw_mock(load_bank(course), self.options.get("number", 1))
        self.folder = Path(self.env.app.doctreedir).parent / "mock-exam"
        self.folder.mkdir(parents=True, exist_ok=True)
        files = self._files(paper)
        rules = f"{wording.summary(paper)}\n\n{bullets(paper.format.instructions)}"
        on_paper = f"To sit it on paper, print {files['paper']} and {files['sheet']}."
        sections = [self._section("Instructions", *self._text(rules), self._web_only(on_paper))]
        if paper.choices:
            rule = self._text(wording.choice_rule(paper))
            asked = map(self._choice, paper.choices)
            sections.append(self._section(wording.choice_heading(paper), *rule, *asked))
        if paper.cases:
            cases = (self._case(item, paper.mock) for item in paper.cases)
            sections.append(self._section(wording.case_heading(paper), *cases))
        key = folded(
            "mock-key no-search",
            "The key to the whole paper",
            *(self._answer(item, paper) for item in paper.items),
            **{"data-mock": str(paper.mock)},
        )
        marking = self._text(bullets(paper.format.marking))
        marking.append(self._web_only(f"To mark it on paper, print {files['key']}."))
        return [*self.parse_content_to_nodes(), *sections, self._section("Marking", *marking, key)]

    def _text(self, markdown: str) -> list[nodes.Node]:
        return self.parse_text_to_nodes(markdown, offset=self.content_offset)

    def _web_only(self, markdown: str) -> nodes.Element:
        return html_element("div", "web-only", *self._text(markdown))

    def _section(self, title: str, *children: nodes.Node) -> nodes.section:
        section = nodes.section("", nodes.title(text=title), *children)
        section["names"].append(nodes.fully_normalize_name(title))
        self.state.document.note_implicit_target(section, section)
        return section

    def _choice(self, item: Item[Any]) -> nodes.Element:
        options = "\n".join(f"1. {option.text}" for option in item.question.options)
        *stem, listed = self._text(f"{item.question.stem}\n\n{options}")
        assert isinstance(listed, nodes.enumerated_list)
        listed.attributes.update(enumtype="upperalpha", classes=["mock-options"])
        title = nodes.paragraph("", "", nodes.strong(text=f"Question {item.number}"))
        return html_element("div", "mock-question", title, *stem, listed, **_marks(item))

    def _case(self, item: Item[Any], mock: int) -> nodes.Element:
        case = item.question
        text = case.stem
        if case.figure:
            text += "\n\n" + self._figure(case.figure, f"mock-exam-{mock}-{item.number}.png")
        parts = [
            html_element("div", "mock-part", *self._text(wording.part_prompt(index, part)))
            for index, part in enumerate(case.parts)
        ]
        return self._section(
            f"Question {item.number}. {case.title} ({wording.points(case.points)})",
            html_element("div", "mock-question", *self._text(text), *parts, **_marks(item)),
        )

    def _answer(self, item: Item[Any], paper: Paper) -> nodes.Element:
        marks = _marks(item)
        if item.kind.is_case:
            body = list(self._steps(item))
        else:
            body = [html_element("div", "why", *self._text(wording.choice_answer(item.question)))]
            marks["data-letter"] = item.question.letter
            marks["data-points"] = str(paper.format.points_per_choice)
        title = nodes.paragraph("", "", nodes.strong(text=f"Question {item.number}"))
        where = [taught_in(self, item.kind.sections)] if item.kind.sections else []
        return html_element("div", "mock-answer", title, *body, *where, **marks)

    def _steps(self, item: Item[Any]) -> Iterator[nodes.Element]:
        for index, part in enumerate(item.question.parts):
            earned = {"data-points": json.dumps([points for points, _ in part.steps])}
            yield html_element("div", "prompt", *self._text(wording.part_prompt(index, part)))
            yield html_element("div", "steps", *self._text(wording.part_answer(part)), **earned)

    def _files(self, paper: Paper) -> dict[str, str]:
        from ..exam.pdf import write_pdfs  # Late, since few builds need Typst here.

        names = {"paper": "the paper", "key": "the key", "sheet": "its answer sheet"}
        written = write_pdfs(paper, self.folder, f"mock-exam-{paper.mock}")
        return {
            kind: f"{{download}}`{words} <{self._address(path)}>`"
            for (kind, words), path in zip(names.items(), written, strict=True)
        }

    def _figure(self, figure: Figure, name: str) -> str:
        from ..exam.figures import save_figure

        save_figure(figure, self.folder / name)
        width = round(100 * figure.inches[0])
        with Image.open(self.folder / name) as drawn:  # With both sizes, it is fetched when near.
            height = round(width * drawn.height / drawn.width)
        return (
            f":::{{figure}} {self._address(self.folder / name)}\n"
            f":alt: {json.dumps(figure.alt, ensure_ascii=False)}\n"
            f":width: {width}px\n:height: {height}px\n\n{figure.caption}\n:::"
        )

    def _address(self, path: Path) -> str:
        return "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()


def _marks(item: Item[Any]) -> dict[str, str]:
    """A student's answer is kept under the question as printed, and lapses if that changes."""
    options = [option.text for option in getattr(item.question, "options", [])]
    printed = sha256(repr([item.question.stem, options]).encode()).hexdigest()[:8]
    return {"data-id": f"{item.kind.name}-{printed}", "data-number": str(item.number)}


def setup(app: Sphinx) -> None:
    app.add_directive("mock-exam", MockExam)
