"""The rows of a grade sheet's CSV."""

from collections.abc import Iterator, Sequence

from bakeoff.core.results.document import Document, Series


def rows(document: Document) -> Iterator[Sequence[object]]:
    yield ["file", "verdict", "dataset", "epoch", "row", "expected", "actual", "compared", "reason"]
    for each in document.submissions:
        where = each.first_difference
        position = [where.epoch, where.row] if where else [None, None]
        weights = [_bracketed(each.expected), _bracketed(each.actual)]
        yield [
            each.file,
            each.verdict,
            each.dataset,
            *position,
            *weights,
            each.compared,
            each.reason,
        ]


def _bracketed(weights: Series | None) -> str | None:
    """The bracket keeps a negative bias from reading as a formula."""
    return None if weights is None else str(weights)
