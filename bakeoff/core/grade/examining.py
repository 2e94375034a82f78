"""What runs in a submission's own process: one call to identify it, and one for each dataset."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.grade import catalogue, invariants
from bakeoff.core.grade.assignment import Assignment
from bakeoff.core.grade.finding import find
from bakeoff.core.grade.identifying import Identifier, Identity
from bakeoff.core.grade.marking import Mark, Marker
from bakeoff.core.grade.observing import Observer
from bakeoff.core.grade.rules import UNTIL_SETTLED, Rule
from bakeoff.core.grade.scratch import inside
from bakeoff.core.grade.searching import epochs_taken
from bakeoff.core.grade.solution import Solution
from bakeoff.core.grade.trials import Pair, Trial, as_given_once, rate_name
from bakeoff.core.grade.working import working
from bakeoff.core.numeric.arrays import Floats, finite_list
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.trained import Endless
from bakeoff.core.results.grades import Judgement

NEVER_STOPS = Failure("timeout", "it does not stop, even on six rows that a line separates")
POCKET = "those are the running weights; it should then hold the expected ones"


class Case(Struct):
    folder: Path
    files: dict[str, str | None]  # of code, each notebook with its source
    adapter: str | None
    reference: LearnerSpec
    assignment: Assignment
    seed: int
    isolated: bool


@contextmanager
def _opened(case: Case) -> Iterator[tuple[Solution, str]]:
    reference, assignment = case.reference, case.assignment
    with inside(case.folder, assignment.memory if case.isolated else None):
        found, file = find(case.files, case.adapter, reference.profile.name, assignment)
        shared = {k: v for k, v in reference.arguments.items() if k != rate_name(reference)}
        yield Solution(found, shared | assignment.values, case.seed), file


def locate(case: Case) -> str:
    """The file that has its learner."""
    with _opened(case) as (_, file):
        return file


def identify(case: Case, like: Trial, also: Sequence[Trial] = ()) -> Identity | Failure:
    with _opened(case) as (solution, _):
        try:
            like, *rest = (_as_seen(solution, trial) for trial in (like, *also))
            return Identifier(solution, case.reference, like, rest).identify()
        except Endless:
            return NEVER_STOPS


def check(case: Case, identity: Identity, trial: Trial, contrast: bool) -> Judgement:
    """With `contrast`, a variant is also told where it first parts from the reference itself."""
    with _opened(case) as (solution, _):
        pair = Pair(solution, identity.handling, case.reference, case.reference.load())
        trial, rule, remarks = _as_seen(solution, trial), identity.rule, []
        if identity.endless and not solution.takes_limit and not trial.is_separable():
            trial = trial.separated()
            remarks.append("given only rows that a line separates")
        if identity.random and rule:
            return _by_invariants(pair, identity, rule, trial, remarks)
        if rule and rule.length == UNTIL_SETTLED:
            seen = Observer(pair.student(trial)).after(list(trial.orders()))
            length = epochs_taken(seen, rule, trial, pair.start(trial, identity.start))
            rule = replace(rule, length=length or trial.options.epochs)
        in_epochs = not rule or (rule.unit == "epochs" and not rule.length)
        teacher = pair.teacher(trial, rule, identity.start)
        mark = Marker(pair.student(trial), teacher).mark(locate=in_epochs)
        found = Judgement(
            verdict="variant" if identity.differences else "match", compared=mark.compared
        )
        if mark.difference and not mark.excused:
            found.verdict = "differs"
        elif mark.difference:
            remarks.append(f"compared up to a rounding tie in epoch {mark.difference.epoch}")
            mark = Mark(mark.compared)
        elif identity.differences and contrast:
            for start in (identity.start, "reference"):
                rule, teacher = None, pair.teacher(trial, None, start)
                mark = Marker(pair.student(trial), teacher).mark(locate=in_epochs)
                if mark.difference:
                    break
        found.first_difference, found.reason = mark.difference, "; ".join(remarks) or None
        found.expected, found.actual = _shown(mark.expected, trial), _shown(mark.actual, trial)
        if mark.visited:
            rule = rule or catalogue.rule_of(case.reference)
            found.working = working(teacher, rule, trial.rate, mark.visited)
            if rule and rule.kind == "pocket":
                found.working["pocket"] = POCKET
        return found


def _as_seen(solution: Solution, trial: Trial) -> Trial:
    return as_given_once(trial) if solution.entry else trial


def _by_invariants(
    pair: Pair, identity: Identity, rule: Rule, trial: Trial, remarks: list[str]
) -> Judgement:
    separable = identity.endless or (rule.kind != "adaline" and trial.is_separable())
    fault = invariants.illegal_on(pair, rule, identity.start, trial)
    fault = fault or invariants.broken(pair, rule, trial, separable=separable)
    return Judgement(
        verdict="differs" if fault else "variant" if identity.differences else "match",
        compared=invariants.compared(rule),
        reason=fault or "; ".join(remarks) or None,
    )


def _shown(weights: Floats | None, trial: Trial) -> list[float | None] | None:
    if weights is None:
        return None
    return finite_list(np.roll(trial.fold.preparation.in_own_units(weights[np.newaxis])[0], 1))
