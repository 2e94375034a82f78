"""From what was found on each dataset to one verdict and its points."""

from collections.abc import Sequence

from msgspec.structs import asdict

from bakeoff.core.grade.assignment import Assignment
from bakeoff.core.grade.identifying import Identity
from bakeoff.core.grade.roster import HandIn
from bakeoff.core.results.grades import PASSING, Judgement, Submission


def scored(
    hand_in: HandIn,
    file: str,
    identity: Identity | None,
    checks: Sequence[Judgement],
    assignment: Assignment,
) -> Submission:
    """The datasets share the points equally."""
    differences = identity.differences if identity else []
    cost = sum(assignment.costs.get(name, 0.0) for name in {name for name, _ in differences})
    earned = max(assignment.points - cost, 0.0)
    for check in checks:
        check.max_points = round(assignment.points / len(checks), 2)
        check.points = round(earned / len(checks), 2) if check.verdict in PASSING else 0.0
    failed = [check for check in checks if check.verdict not in PASSING]
    deciding = [*failed, *(check for check in checks if check.first_difference), *checks][0]
    found = Submission(**asdict(deciding), file=file, student=hand_in.student, id=hand_in.id)
    found.late, found.checks = hand_in.late, list(checks)
    found.points = round(earned * (1 - len(failed) / len(checks)), 2)
    found.max_points, found.differences = assignment.points, [words for _, words in differences]
    found.diagnosis = identity.diagnosis if identity else None
    if not failed:
        remarks = (f"on {check.dataset}, {check.reason}" for check in checks if check.reason)
        found.reason = "; ".join(remarks) or None
    if not (found.first_difference or failed) or all(map(_is_alike, checks, checks[1:])):
        found.dataset = found.dataset if found.first_difference else None
    return found


def _is_alike(one: Judgement, other: Judgement) -> bool:
    return (one.verdict, one.reason) == (other.verdict, other.reason)
