"""Tells run/rendered.py what each page was rendered from, and Sphinx what to do again."""

import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from .. import BUILDER
from ..export.browser.libraries import libraries_of
from ..export.package import module_folder
from ..run.cache import libraries
from ..run.pages import carried_files
from ..run.rendered import Rendered
from ..source.facts import facts, place_in_term
from ..source.files import files_under
from ..source.page import Page
from .figures import figures_of
from .internals import name_pictures_in_order, results_folder
from .next_meeting import days_of_term
from .practice import fresh_of
from .project import QUOTES_THE_EXAM, course_of, results_of
from .quiz import questions_of

SHOWS_THE_EXAM = rf"\{{(mock-exam|practice)\}}|{QUOTES_THE_EXAM}"
ASKS_QUESTIONS = rf"\{{question\}}|{SHOWS_THE_EXAM}"
QUOTES_FACTS = r"\{\{|\{include\}"
DOCUMENTS_CODE = r"\.\. auto\w+::"


def begin(app: Sphinx, config: Config) -> None:
    course = course_of(app)
    pages = [(p.name, p.source, p.kind, p.block, p.optional) for p in course.pages.values()]
    names = [
        *("_toc.yml", "_config.yml", "libraries.txt", config.html_logo, config.html_favicon),
        *(config.html_static_path + config.html_extra_path + config.templates_path),
        *(getattr(config, "bibtex_bibfiles", None) or []),
    ]
    vars(app)["rendered"] = Rendered(Path(app.doctreedir))
    rendered_of(app).begin(
        (
            course.settings,
            course.config,
            course.site_url,
            course.left_out.titles,
            pages,
            libraries(),
            libraries_of(course).modules,
        ),
        [BUILDER, *(course.root / name for name in names if name)],
        [Path(app.outdir), Path(app.outdir).parent / "jupyter_execute"],
    )


def changed_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    stale = {n for n in env.found_docs if not rendered_of(app).is_fresh(n, *_inputs(app, n))}
    lectures = course_of(app).lectures.values()
    return [*stale, *(each.deck for each in lectures if any(s.deck in stale for s in each.slides))]


def withdraw(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    rendered_of(app).withdraw(docnames)
    if docnames:
        print(f"Rendering {len(docnames)} of {len(env.found_docs)} pages", flush=True)


def note_page(app: Sphinx, doctree: object) -> None:
    course, name = course_of(app), app.env.docname
    if course.pages[name].mentions(f"{SHOWS_THE_EXAM}|{DOCUMENTS_CODE}"):
        files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
        own = (str(course.root / "src"), str(module_folder(course.root)))
        for file in files:
            if file.startswith(own) and not file.startswith(str(BUILDER)):
                app.env.note_dependency(file)
    rendered_of(app).note(name, *_inputs(app, name))


def pages_to_rewrite(app: Sphinx, env: BuildEnvironment) -> list[str]:
    name_pictures_in_order(env)
    rendered_of(app).note_shared(_shared(app), files_under(results_folder(env), "*.glue.json"))
    return list(env.found_docs) if rendered_of(app).shared_has_changed else []


def rendered_of(app: Sphinx) -> Rendered:
    rendered: Rendered = vars(app)["rendered"]
    return rendered


def what_it_draws_on(page: Page) -> list[bool]:
    return [page.mentions(pattern) for pattern in (QUOTES_FACTS, ASKS_QUESTIONS, SHOWS_THE_EXAM)]


def _inputs(app: Sphinx, name: str) -> tuple[object, list[Path]]:
    course, results = course_of(app), results_of(app)
    page = course.pages[name]
    quotes_facts, asks_questions, shows_the_exam = what_it_draws_on(page)
    inputs = [
        page,
        place_in_term(course, page),
        course.optional_pages,
        page == course.listed[0] and days_of_term(course),
        results[name].checksum if name in results else carried_files(course, results, page),
        quotes_facts and facts(course, page),
        asks_questions and (course.labels, course.block_of),
        shows_the_exam and (course.bank, course.minutes.keys()),
    ]
    if lecture := course.lecture_with(name):
        inputs += [lecture.slides, lecture.meeting]
    if page.kind == "lab" and (lab := course.lab_of(page)).form_only:
        inputs.append(getattr(results.get(lab.solutions.name), "checksum", None))
    files = [
        (course.root / file).resolve() for file in sorted(map(str, app.env.dependencies[name]))
    ]
    work = Path(app.outdir).parent.resolve()  # Pictures there are made from the inputs above.
    return inputs, [file for file in files if not file.is_relative_to(work)]


def _shared(app: Sphinx) -> object:
    env = app.env
    references = env.domaindata["std"]
    citations = env.domaindata.get("cite", {}).get("citation_refs", [])
    tables = [
        # The title of Sphinx's own index is a str or a lazy one, by the order of imports.
        {name: tuple(map(str, target)) for name, target in references["labels"].items()},
        references["anonlabels"],
        references["objects"],
        env.domaindata["py"]["objects"],
        env.domaindata["math"]["objects"],
        env.toc_secnumbers,
        env.toc_fignumbers,
        env.toctree_includes,
        figures_of(env),
        questions_of(env),
        fresh_of(env),
        {file: name for file, (_, name) in env.images.items()},
        {name: title.pformat() for name, title in env.titles.items()},
        {name: headings.astext() for name, headings in env.tocs.items()},
    ]
    return (
        [sorted(table.items()) for table in tables],
        sorted({target.key for citation in citations for target in citation.targets}),
        course_of(app).repository,
    )


def forget_results(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    """myst-nb would go on serving the glued values of a page that no longer has them."""
    for suffix in (".glue.json", ".ipynb"):
        (results_folder(env) / f"{docname}{suffix}").unlink(missing_ok=True)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", begin, priority=200)
    app.connect("env-get-outdated", changed_pages)
    app.connect("env-before-read-docs", withdraw)
    app.connect("env-purge-doc", forget_results)
    app.connect("doctree-read", note_page, priority=950)
    app.connect("env-get-updated", pages_to_rewrite, priority=900)
