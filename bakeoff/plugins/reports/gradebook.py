"""The rows of a gradebook's CSV: one a student."""

from collections.abc import Iterator, Sequence

from bakeoff.core.results.document import Document, Series

HEADER = (
    *("student", "id", "late", "points", "max_points", "file", "verdict", "differences"),
    *("diagnosis", "dataset", "epoch", "row", "expected", "actual", "compared", "reason"),
    "same_as",
)


def rows(document: Document) -> Iterator[Sequence[object]]:
    yield HEADER
    for each in document.submissions:
        where = each.first_difference
        yield [
            *(each.student, each.id, "yes" if each.late else "no", each.points, each.max_points),
            *(each.file, each.verdict, "; ".join(each.differences), each.diagnosis, each.dataset),
            *((where.epoch, where.row) if where else (None, None)),
            *(_bracketed(each.expected), _bracketed(each.actual), each.compared, each.reason),
            "; ".join(each.same_as),
        ]


def _bracketed(weights: Series | None) -> str | None:
    """The bracket keeps a negative bias from reading as a formula."""
    return None if weights is None else str(weights)
