"""Has each page fetch only what it uses of the theme, and load without blocking a phone."""

import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.config import Config

from ..run.kernel import package_folder
from ..saving import write_if_changed
from .project import course_of

# Jupyter Book always loads these, and the course uses none. Thebe's also throws on every page.
UNUSED = "thebe|togglebutton|toggleHint|toggleOpen|design-tabs|sphinx_highlight"
# The theme's own: 1.5 MB of icons beside its icon font, and a search that ours replaces.
IDLE_SCRIPTS = "fontawesome|searchtools|searchindex|language_data"
WHOLE_STYLES, LIGHT_STYLES = "styles/pydata-sphinx-theme.css", "styles/with-few-icons.css"
ICON_RULE = re.compile(r'(?<=\})(\.fa-[\w-]+:before,?)+\{content:"[^"]*"\}')
OUR_ICON = re.compile(
    "fa-(angle-(left|right)|bars|chevron-down|circle-half-stroke|list|magnifying-glass|moon|sun):"
)
# Each font beside what shows that a page needs it.
FONTS = {"serif": "", "sans": "", "mono": "<pre|<code", "serif-italic": "<em>", "maths": "<math"}
STEPS = "section > :is(section, .cell, .question, .mock-question, .rubric)"
# The stock icon has six elements, and a page may get sixty at once.
COPY_ICON = (
    '<svg viewBox="0 0 24 24" role="img" aria-label="Copy" fill="none" stroke-width="1.5">'
    '<path stroke-linejoin="round" d="M8 8h12v12H8zM16 8V4H4v12h4"/></svg>'
)


def load_pictures_late(body: BeautifulSoup) -> None:
    """A picture of unknown size would move the text when it came."""
    for picture in body.find_all("img", width=True, height=True):
        picture["loading"] = "lazy"


def lay_out_in_steps(body: BeautifulSoup) -> None:
    """A browser lays out all that it has read in one go, and answers no tap meanwhile.

    Asked for a height, it lays out the part so far, and it may pause after any script.
    """
    for part in body.select(STEPS):
        part.insert_before(body.new_tag("script", string="document.body.offsetHeight"))


def choose_copy_icon(app: Sphinx, config: Config) -> None:
    config.copybutton_image_svg = config.copybutton_image_svg or COPY_ICON


def write_light_styles(app: Sphinx) -> None:
    """A third of the theme's style sheet, once compressed, names two thousand icons."""
    theme = package_folder("pydata_sphinx_theme") / "theme" / "pydata_sphinx_theme"
    whole = (theme / "static" / WHOLE_STYLES).read_text(encoding="utf-8")
    light = ICON_RULE.sub(lambda rule: rule[0] if OUR_ICON.search(rule[0]) else "", whole)
    write_if_changed(Path(app.outdir, "_static", LIGHT_STYLES), light.encode())


def _has_additions(app: Sphinx, context: dict[str, Any]) -> bool:
    """Whether an author's button, icon or template may need the whole theme."""
    # The theme and the builder name their own folders in full.
    own_templates = not all(Path(folder).is_absolute() for folder in app.config.templates_path)
    written = f"{context.get('body')} {app.config.html_theme_options}"
    named = re.search(r"\b(fa-|data-bs-|icon_links': \[\{)", written)
    return bool(own_templates or named or context.get("header_buttons"))


def lighten_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    body, whole = context.get("body", ""), _has_additions(app, context)
    page = course_of(app).pages.get(name)
    borrows = page is not None and page.kind == "practice"  # the questions of other pages
    unused = UNUSED if borrows or re.search(r"\bsd-", body) else f"{UNUSED}|sphinx-design"
    for files in (context["script_files"], context["css_files"]):
        files[:] = [f for f in files if not re.search(unused, f"{f.filename} {f.attributes}", re.I)]
    idle = IDLE_SCRIPTS if whole else f"{IDLE_SCRIPTS}|bootstrap"

    def lightened(part: str) -> str:
        part = re.sub(rf'<(script|link) [^>]*[/"]({idle})\.js[^>]*>(</script>)?', "", part)
        return part if whole else part.replace(WHOLE_STYLES, LIGHT_STYLES)

    fonts = [font for font, sign in FONTS.items() if re.search(sign, body)]
    context.update(lightened=lightened, first_fonts=fonts)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_copy_icon, priority=400)  # before the extension reads it
    app.connect("builder-inited", write_light_styles)
    app.connect("html-page-context", lighten_page, priority=700)  # The body is finished by now.
