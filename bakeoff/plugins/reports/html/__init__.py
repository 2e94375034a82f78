"""The HTML report: one page that needs no other file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import partial

import jinja2

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import Block, Plots
from bakeoff.plugins.reports.listing import listing
from bakeoff.plugins.reports.outline import outline, summary, title
from bakeoff.plugins.reports.text import printable


def render(document: Document) -> str:
    return page(title(document), outline(document, detailed=True))


def page(heading: str, blocks: Iterable[Block]) -> str:
    template = _templates().get_template("page.html")
    return template.render(title=heading, blocks=blocks, draw=_images)


def fragment(document: Document) -> str:
    """The table and the verdict, for a notebook."""
    blocks = [block for block in summary(document) if not isinstance(block, Plots)]
    return _templates().get_template("blocks.html").render(blocks=blocks)


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(printable=printable, listing=partial(listing, width=100))
    return templates


def _images(plots: Plots) -> Iterator[tuple[str, float, str]]:
    """Each figure's title, its width in inches and its SVG in base 64."""
    # A notebook's fragment has no figures, and is spared matplotlib.
    from bakeoff.plugins.reports.figures import charts_of, image

    for chart in charts_of(plots.subject):
        if chart.name not in ("confusion", "importance"):  # the page has these as tables
            yield chart.title, chart.width, b64encode(image([chart], "svg")).decode()
