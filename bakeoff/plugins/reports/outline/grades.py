"""The grade sheet."""

from collections import Counter
from collections.abc import Iterator

from bakeoff.core.contract.errors import counted
from bakeoff.core.results.document import Document, Submission
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.notation import ABSENT, count, digits_to_tell_apart, number


def sheet(document: Document) -> Iterator[Block]:
    submissions = document.submissions
    yield Heading(f"{counted(len(submissions), 'submission')} against {document.settings.against}")
    if document.datasets:
        yield Paragraph("Data: " + ", ".join(data.name for data in document.datasets))
    header = ["file", "verdict", "dataset", "epoch", "row", "compared"]
    yield TextTable(header, [_row(submission) for submission in submissions])
    tally = Counter(submission.verdict for submission in submissions)
    yield Paragraph(", ".join(f"{verdict}: {n:,}" for verdict, n in tally.items()), "verdict")
    for submission in submissions:
        yield from _finding(submission)


def _row(submission: Submission) -> list[str]:
    where = submission.first_difference
    return [
        submission.file,
        submission.verdict,
        submission.dataset or ABSENT,
        count(where.epoch if where else None),
        count(where.row if where else None),
        submission.compared or ABSENT,
    ]


def _finding(submission: Submission) -> Iterator[Block]:
    expected, actual = submission.expected, submission.actual
    if submission.reason or (expected and actual):
        yield Heading(f"{submission.file}: {submission.verdict}", 2)
    if submission.reason:
        yield Paragraph(" ".join(submission.reason.split()))
    if expected and actual:
        digits = digits_to_tell_apart(expected, actual)
        size = max(len(expected), len(actual))
        rows = [
            [name, *(number(value, digits) for value in values), *[ABSENT] * (size - len(values))]
            for name, values in (("expected", expected), ("actual", actual))
        ]
        yield TextTable(["weights", "bias", *(f"w{place}" for place in range(1, size))], rows)
