"""What a reader came for: who won, what to expect, what the audit found and what matters."""

from collections.abc import Iterator

from bakeoff.core.contract.errors import counted
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.blocks import Bars, Block, Heading, Paragraph
from bakeoff.plugins.reports.outline import data
from bakeoff.plugins.reports.section import Section

COLUMNS_LISTED = 6
NEARLY_ALL = 0.9  # of the columns' summed costs
NOTICEABLE = 0.02  # a smaller cost may be the luck of the shuffle


def conclusion(section: Section) -> Iterator[Block]:
    """A verdict's last line, where it has several, is the score to expect."""
    if verdict := section.document.verdicts.get(section.data.name):
        *reasons, headline = verdict.split("\n")
        yield from (Paragraph(reason, "evidence") for reason in reasons)
        yield Paragraph(headline, "verdict")
    yield from data.findings(section.data)


def importance(section: Section) -> Iterator[Block]:
    metric = section.document.metric
    for learner, costs in section.importances.items():
        shown = list(costs.items())[:COLUMNS_LISTED]
        cut = f" ({len(shown)} of {counted(len(costs), 'column')})" * (len(costs) > len(shown))
        yield Heading(f"What matters to {learner}{cut}", 2)
        yield Paragraph(notation.cost_meaning(metric) + ":")
        texts = [notation.cost(metric, cost) for _, cost in shown]
        sizes = [max(cost, 0) for _, cost in shown]
        yield Bars(("column", "cost"), [name for name, _ in shown], sizes, texts)
        name, most = shown[0]
        total = sum(max(cost, 0) for cost in costs.values())
        if len(costs) > 1 and most >= max(NEARLY_ALL * total, NOTICEABLE):
            check = "make sure that it is known before the label is"
            yield Paragraph(f"{name} carries nearly everything: {check}.")
