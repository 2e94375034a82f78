"""Gradescope's results.json, for one student: a test for each dataset."""

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import Document
from bakeoff.core.results.grades import PASSING
from bakeoff.core.results.storage import to_json
from bakeoff.plugins.reports.feedback import visible
from bakeoff.plugins.reports.outline.grades import finding, summary
from bakeoff.plugins.reports.terminal import plain_text


def render(document: Document) -> str:
    if len(document.submissions) != 1:
        raise InputError("Gradescope's format holds one graded submission; give one file or folder")
    (submission,) = document.submissions
    tests = [
        {
            "name": check.dataset or "all data",
            # A result that was saved without points is worth one.
            "score": float(check.verdict in PASSING) if check.points is None else check.points,
            "max_score": check.max_points or 1.0,
            "output": f"{check.verdict}\n{plain_text(finding(check))}".strip(),
            "visibility": "after_published" if check.hidden else "visible",
        }
        for check in visible(submission)
    ]
    score = tests[0]["score"] if submission.points is None else submission.points
    return to_json(
        {"score": score, "output": plain_text(summary(submission)).strip(), "tests": tests}
    )
