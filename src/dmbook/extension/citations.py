"""Author–year citations, and the order of the bibliography."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pybtex import plugin
from pybtex.backends import plaintext
from pybtex.database import BibliographyData, Entry, Person
from pybtex.database.input.bibtex import Parser
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text
from pybtex.style import FormattedEntry
from pybtex.style.formatting import plain
from pybtex.style.labels import number
from pybtex.style.names.plain import NameStyle
from pybtex.style.sorting import author_year_title
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.names.last import LastNameStyle
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

# Sphinx asks for every cited entry in each build, though few builds change one.
_texts: dict[str, Text] = {}


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")")


@dataclass
class RoundBrackets(AuthorYearReferenceStyle):
    """A notebook could take square ones for a formula."""

    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=_round)


class Alphabetical(author_year_title.SortingStyle):
    def person_key(self, person: Person) -> str:
        """The braces round an organisation's name would sort it after Z."""
        return str(super().person_key(person)).replace("{", "")


class Plain(plain.Style):
    # As classes: for each name, pybtex would search every installed package.
    default_sorting_style = Alphabetical
    default_label_style = number.LabelStyle
    default_name_style = NameStyle

    def format_entry(
        self, label: str, entry: Entry, bib_data: BibliographyData | None = None
    ) -> FormattedEntry:
        if (fields := repr(entry)) not in _texts:
            _texts[fields] = super().format_entry(label, entry, bib_data).text
        return FormattedEntry(entry.key, _texts[fields], label)


plugin.register_plugin("pybtex.style.formatting", "plain", Plain, force=True)
register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundBrackets)
# These are the usual ones. Unregistered, each citation would search the packages for them.
plugin.register_plugin("pybtex.style.names", "last", LastNameStyle, force=True)
plugin.register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)


def format_ahead(bibliography: Path) -> None:
    with suppress(PybtexError, UnicodeError):  # The build will report it.
        for entry in Parser(encoding="utf-8").parse_file(bibliography).entries.values():
            Plain().format_entry("", entry)


def without_tooltips(app: Sphinx, config: Config) -> None:
    """The browser's own tooltip would cover the card that entries.js shows."""
    config.bibtex_tooltips = False


def setup(app: Sphinx) -> None:
    app.connect("config-inited", without_tooltips)
