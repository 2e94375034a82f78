"""The grade sheet, and what it says of one submission."""

import re
from collections import Counter
from collections.abc import Iterator

from bakeoff.core.contract.errors import counted, joined
from bakeoff.core.results.document import Document
from bakeoff.core.results.grades import PASSING, Judgement, Submission
from bakeoff.plugins.reports.blocks import Block, Equations, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.notation import ABSENT, count, digits_to_tell_apart, number

MOST_WORKED = 5  # submissions; in a larger class the sums are left to the feedback pages


def sheet(document: Document) -> Iterator[Block]:
    submissions = document.submissions
    yield Heading(f"{counted(len(submissions), 'submission')} against {document.settings.against}")
    if document.datasets:
        yield Paragraph("Data: " + ", ".join(data.name for data in document.datasets))
    rows = [_row(submission) for submission in submissions]
    header = [key for key in rows[0] if any(row[key] != ABSENT for row in rows)] if rows else []
    cells = [[row[key] for key in header] for row in rows]
    yield TextTable(header, cells, optional=("dataset", "row", "epoch"))
    tally = Counter(submission.verdict for submission in submissions)
    yield Paragraph(", ".join(f"{verdict}: {n:,}" for verdict, n in tally.items()), "verdict")
    for each in submissions:
        if blocks := [*summary(each), *finding(each, worked=len(submissions) <= MOST_WORKED)]:
            yield Heading(f"{_name(each)}: {each.verdict}", 2)
            yield from blocks
    groups = {tuple(sorted([s.student or s.file, *s.same_as])) for s in submissions if s.same_as}
    if groups:
        yield Heading("The same code but for names and comments")
        yield Paragraph("A short rule, or a starter file, often gives that by itself.")
        yield from (Paragraph(joined(list(group)), "note") for group in sorted(groups))


def points(found: Judgement) -> str:
    return ABSENT if found.points is None else f"{found.points:g} of {found.max_points:g}"


def _name(submission: Submission) -> str:
    return submission.student if submission.student and submission.id else submission.file


def _row(submission: Submission) -> dict[str, str]:
    where = submission.first_difference
    return {
        "submission": _name(submission),
        "id": submission.id or ABSENT,
        "late": "late" if submission.late else ABSENT,
        "points": points(submission),
        "verdict": submission.verdict,
        "dataset": submission.dataset or ABSENT,
        "epoch": count(where.epoch if where else None),
        "row": count(where.row if where else None),
    }


def summary(submission: Submission) -> Iterator[Block]:
    """What it is, whatever the data."""
    if submission.diagnosis:
        yield Paragraph(submission.diagnosis, "finding")
    if submission.differences:
        is_right = submission.verdict in PASSING
        yield Paragraph(f"It {'is right, in' if is_right else 'also has'} another convention:")
        yield from (Paragraph(words, "note") for words in submission.differences)
    if (submission.compared or "").startswith("predictions"):
        yield Paragraph("It hides its weights, so its predictions are compared.")
    if submission.compared and not submission.compared.startswith(("weights", "predictions")):
        yield Paragraph(
            f"It cannot be followed step by step, so it is judged by {submission.compared}."
        )


def finding(found: Judgement, *, worked: bool = True) -> Iterator[Block]:
    """What happened on one dataset."""
    if found.reason:
        is_general = found.verdict in PASSING or not found.dataset
        text = " ".join(found.reason.split())
        yield Paragraph(text if is_general else f"On {found.dataset}: {text}")
    where, expected, actual = found.first_difference, found.expected, found.actual
    if not (where and worked):
        return
    place = (
        f"epoch {where.epoch}, row {where.row}" if where.row else f"the end of epoch {where.epoch}"
    )
    sums = f", where the {'update should be' if found.verdict == 'differs' else 'reference has'}"
    yield Paragraph(f"On {found.dataset}, it first differs at {place}{sums * bool(found.working)}:")
    if found.working:
        yield equations(found.working)
    if expected and actual:
        digits = digits_to_tell_apart(expected, actual)
        size = max(len(expected), len(actual))
        rows = [
            [name, *(number(value, digits) for value in values), *[ABSENT] * (size - len(values))]
            for name, values in (("expected", expected), ("actual", actual))
        ]
        yield TextTable(["weights", "bias", *(f"w{place}" for place in range(1, size))], rows)


def equations(sums: dict[str, str]) -> Equations:
    return Equations([(name, re.split(r" (?=[+=] )", text)) for name, text in sums.items()])
