"""Tries rules against a submission on made-up rows, in each way that it can be handled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from bakeoff.core.contract.models import ContractError
from bakeoff.core.fit.replay import weights_after
from bakeoff.core.grade.observing import Observation
from bakeoff.core.grade.rules import FOREVER, UNTIL_SETTLED, Rule, Stepper
from bakeoff.core.grade.solution import Borrowed, Handling, Solution, own_work
from bakeoff.core.grade.trials import Pair, Start, Trial
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.plain_classes import NO_WEIGHTS
from bakeoff.core.registry.trained import Endless

Candidate = TypeVar("Candidate")

MOST_VISITS = 400_000  # in one search; only long runs of a fixed length come near it
EPOCHS_TO_SETTLE = 1_000


def handlings(solution: Solution, trial: Trial) -> list[Handling]:
    """Each in which it trains, the likeliest first."""
    if not solution.entry:
        with own_work(), solution.patience(trial.width):
            weights_after(trial.job(solution.learner(Handling(), trial.rate)), list(trial.orders()))
        return [Handling()]
    found, hidden, errors = list[Handling](), list[Handling](), list[BaseException]()
    for form in solution.entry.forms():
        if found and form.packing != found[0].form.packing:
            break
        try:
            with own_work(), solution.patience(trial.width):
                trained = solution.trained(form, trial.fold.X, trial.signs, trial.rate, 2)
        except Borrowed:
            raise
        except (Exception, Endless) as error:
            errors.append(error)
            continue
        found += [Handling(form, reading) for reading in trained.readings()]
        hidden += [Handling(form)] if trained.predictor and not form.ones else []
        errors.append(ContractError(NO_WEIGHTS))
    if not found and not hidden:
        raise errors[0]
    return found or hidden[:2]


def epochs_taken(seen: Observation, rule: Rule, trial: Trial, start: Floats) -> int | None:
    """After how many the rule has those weights, for code that stops once its loss settles."""
    stepper = Stepper(rule, trial.fold.X, trial.signs, start, trial.rate or 1.0)
    for epoch, rows in enumerate(trial.lasting(EPOCHS_TO_SETTLE).orders(), 1):
        if seen.agrees(stepper.through([rows])) and epoch > 1:
            return epoch
    return None


class Search:
    def __init__(self, trials: Sequence[Trial]) -> None:
        self.trials, self.visits = trials, 0
        self._ends: dict[tuple[Rule, Trial, bytes], Floats] = {}

    def attempts(
        self, candidates: Iterable[Candidate], pairs: Sequence[Pair]
    ) -> Iterator[tuple[Candidate, Pair, Start]]:
        self.visits = 0
        for candidate in candidates:
            for pair in pairs if self.visits < MOST_VISITS else ():
                own = pair.own_start(self.trials[0])
                if own is not None and own.any():
                    yield candidate, pair, "own"
                yield candidate, pair, "zero"

    def fits(self, rule: Rule | None, pair: Pair, start: Start) -> bool:
        return all(self.follows(rule, pair, start, trial) for trial in self.trials)

    def follows(self, rule: Rule | None, pair: Pair, start: Start, trial: Trial) -> bool:
        """A rule of None is the reference itself."""
        if (seen := pair.seen(trial)) is None:
            return False
        if rule is None:
            job = pair.teacher(trial, None, start)
            return seen.agrees(weights_after(job, list(job.orders())))
        first = pair.start(trial, start)
        if rule.length == UNTIL_SETTLED:
            epochs = epochs_taken(seen, rule, trial, first)
            self.visits += (epochs or EPOCHS_TO_SETTLE) * len(trial.signs)
            return epochs is not None
        if (key := (rule, trial, first.tobytes())) not in self._ends:
            stepper = Stepper(rule, trial.fold.X, trial.signs, first, trial.rate or 1.0)
            length = EPOCHS_TO_SETTLE if rule.length == FOREVER else rule.length
            orders = trial.lasting(length or trial.options.epochs).orders()
            self._ends[key] = stepper.through(orders)
            self.visits += stepper.visits
        return seen.agrees(self._ends[key], trial.rate or 0.0)
