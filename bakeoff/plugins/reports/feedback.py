"""A page for each student, with nothing of any other's and nothing of the hidden data."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import Document
from bakeoff.core.results.grades import PASSING, Judgement, Submission
from bakeoff.plugins.reports.blocks import Block, Paragraph, TextTable
from bakeoff.plugins.reports.html import page
from bakeoff.plugins.reports.outline.grades import finding, points, summary

LONGEST_NAME = 60


def pages(document: Document) -> dict[str, str]:
    """By file name."""
    if document.kind != "grade":
        raise InputError("only the result of grade has feedback")
    found, taken = dict[str, str](), set[str]()
    for each in document.submissions:
        student = each.student or each.file
        stem = name = re.sub(r"[^\w-]+", "_", f"{student[:LONGEST_NAME]} {each.id or ''}").strip(
            "_-"
        )
        for number in range(2, len(document.submissions) + 2):
            if name and name.casefold() not in taken:
                break
            name = f"{stem or 'student'}-{number}"
        taken.add(name.casefold())
        found[f"{name}.html"] = page(f"Feedback for {student}", _blocks(each, document))
    return found


def visible(submission: Submission) -> list[Judgement]:
    """Its checks. Of those on hidden data, only the verdict and the points are left."""
    checks, hidden = list[Judgement](), 0
    for each in submission.checks or [submission]:
        if each.hidden:
            hidden += 1
            bare = Judgement(verdict=each.verdict, points=each.points, max_points=each.max_points)
            each = replace(bare, dataset=f"hidden data {hidden}", hidden=True)
        checks.append(each)
    return checks


def _blocks(submission: Submission, document: Document) -> Iterator[Block]:
    total = "" if submission.points is None else f"{points(submission)} points: "
    late = " It was handed in late." * submission.late
    against = document.settings.against
    yield Paragraph(f"{total}{submission.verdict}, against {against}.{late}", "verdict")
    yield from summary(submission)
    checks = visible(submission)
    rows = [[each.dataset or "all", each.verdict, points(each)] for each in checks]
    yield TextTable(["data", "verdict", "points"], rows)
    failed = [each for each in checks if each.verdict not in PASSING]
    yield from finding([*failed, *(each for each in checks if each.first_difference), *checks][0])
