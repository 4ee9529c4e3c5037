"""Gives charts the class `chart`, which lets the dark theme turn one light on dark.

In doubt a picture stays as it is: a white slab is ugly, but a negative of a photograph, or a
caption that says "dark" of what is now pale, is wrong.
"""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from ..run.charts import open_chart

LIGHTNESS = re.compile(r"\b((dark|light|bright)(er|est)?|pale[rs]?t?|black|white)\b", re.IGNORECASE)
AS_IT_IS = {"dark-light", "only-dark", "only-light"}  # the theme's classes for an author's choice


def mark_charts(app: Sphinx, doctree: nodes.document) -> None:
    for image in doctree.findall(nodes.image):
        if not open_chart(Path(app.srcdir, image["uri"])):
            continue
        caption = image.parent.astext() if isinstance(image.parent, nodes.figure) else ""
        if AS_IT_IS & set(image["classes"]) or LIGHTNESS.search(f"{image.get('alt')} {caption}"):
            continue
        image["classes"].append("chart")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", mark_charts, priority=700)  # before figures.py notes the classes
