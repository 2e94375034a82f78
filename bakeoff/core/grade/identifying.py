"""Says what a submission is: the reference, another convention, or a rule with a known slip."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.learner import Learner
from bakeoff.core.contract.models import ContractError
from bakeoff.core.fit.replay import weights_after
from bakeoff.core.grade import catalogue, invariants
from bakeoff.core.grade.catalogue import Convention, Slip
from bakeoff.core.grade.observing import points_around
from bakeoff.core.grade.rules import FOREVER, Rule, Stepper
from bakeoff.core.grade.solution import Borrowed, Handling, Solution, own_work
from bakeoff.core.grade.trials import Pair, Start, Trial, made_up, probes
from bakeoff.core.registry.faults import explain
from bakeoff.core.registry.plain_classes import NO_WEIGHTS
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.trained import Endless

MOST_VISITS = 400_000  # in one search of the catalogue; only long fixed runs come near it
MOST_CONVENTIONS = 60  # in which slips are looked for
WRONG_PREDICT = "Its weights are right, but predict does not give the labels that they do."
UNKNOWN = "No known slip gives these weights."


class Identity(Struct):
    handling: Handling
    rule: Rule | None  # the right one that it follows, or is nearest to; None is the reference
    start: Start
    diagnosis: str | None = None  # what is wrong, if anything
    random: bool = False  # it picks its rows at random
    endless: bool = False  # it stops only when no row is wrong
    differences: list[tuple[Convention, str]] = []


class Identifier:
    def __init__(self, solution: Solution, reference: LearnerSpec, like: Trial) -> None:
        self.solution, self.base, self.like = solution, catalogue.rule_of(reference), like
        made = list(probes(like))
        self.trials = [trial for trial, _ in made]
        self.pairs = self._pairs(reference, reference.load())
        self.endless = self._never_ends(self.pairs[0])
        if self.endless:
            self.trials = [trial for trial, separable in made if separable]
        self.visits = 0
        self._ends: dict[tuple[Rule, Trial, bytes], Any] = {}

    def identify(self, also: Sequence[Trial] = ()) -> Identity:
        """`also` is data that it must follow too, besides the probes."""
        self.trials += also
        rights = self._rights()
        found = self._exact(rights) or self._slipped(rights) or self._random(rights)
        found = found or self._nearest(rights)
        found.differences, found.endless = self._differences(found), self.endless
        return found

    def _pairs(self, spec: LearnerSpec, learner: Learner) -> list[Pair]:
        """Each way of handling it in which it trains."""
        solution, trial = self.solution, self.trials[0]
        if not solution.entry:
            pair = Pair(solution, Handling(), spec, learner)
            with own_work():
                pair.seen(trial)
            return [pair]
        handlings, hidden, errors = list[Handling](), list[Handling](), list[BaseException]()
        for form in solution.entry.forms():
            if handlings and form.packing != handlings[0].form.packing:
                break
            try:
                with own_work(), solution.patience():
                    trained = solution.trained(form, trial.fold.X, trial.signs, trial.rate, 2)
            except Borrowed:
                raise
            except (Exception, Endless) as error:
                errors.append(error)
                continue
            handlings += [Handling(form, reading) for reading in trained.readings()]
            hidden += [Handling(form)] if trained.predictor and not form.ones else []
            errors.append(ContractError(NO_WEIGHTS))
        if not handlings and not hidden:
            raise errors[0]
        return [Pair(solution, each, spec, learner) for each in handlings or hidden[:2]]

    def _never_ends(self, pair: Pair) -> bool:
        try:
            pair.seen(self.trials[3])
        except (Exception, Endless) as error:
            return isinstance(error, Endless)
        return False

    def _rights(self) -> list[Rule]:
        solution, base, own = self.solution, self.base, dict[str, Sequence[Any]]()
        if not base:
            return []
        if not solution.takes_rate:
            own["rate"] = [None, *solution.own_rates]
        if not solution.takes_limit:
            own["length"] = [None, *solution.own_limits, self.like.options.epochs]
        if self.endless:
            own["length"] = [FOREVER]
        elif not solution.entry or "epochs" in solution.roles:
            own["unit"] = ["epochs"]
        return catalogue.right_rules(base, own)

    def _attempts(self, rules: Iterable[Any]) -> Iterator[tuple[Any, Pair, Start]]:
        self.visits = 0
        for rule in rules:
            for pair in self.pairs:
                own = pair.own_start(self.trials[0])
                starts: list[Start] = ["own", "zero"] if own is not None and own.any() else ["zero"]
                for start in starts if self.visits < MOST_VISITS else ():
                    yield rule, pair, start

    def _follows(self, pair: Pair, rule: Rule | None, start: Start, trial: Trial) -> bool:
        try:
            seen = pair.seen(trial)
        except (Exception, Endless):
            return False
        if rule is None:
            job = pair.teacher(trial, None, start)
            return seen.agrees(weights_after(job, list(job.orders())))
        first = pair.start(trial, start)
        if (key := (rule, trial, first.tobytes())) not in self._ends:
            stepper = Stepper(rule, trial.fold.X, trial.signs, first, trial.rate or 1.0)
            orders = trial.lasting(rule.length or trial.options.epochs).orders()
            self._ends[key] = stepper.through(orders)
            self.visits += stepper.visits
        return seen.agrees(self._ends[key], trial.rate or 0.0)

    def _fits(self, pair: Pair, rule: Rule | None, start: Start) -> bool:
        return all(self._follows(pair, rule, start, trial) for trial in self.trials)

    def _exact(self, rights: list[Rule]) -> Identity | None:
        itself: list[tuple[Rule | None, Pair, Start]] = [(None, p, "reference") for p in self.pairs]
        attempts = [] if self.endless else [itself, self._attempts([None])]
        faulty = None
        for rule, pair, start in (a for some in (*attempts, self._attempts(rights)) for a in some):
            if self._fits(pair, rule, start):
                fault = self._predict_fault(pair, rule) or self._limit_fault()
                if not fault:
                    return Identity(pair.handling, rule, start)
                faulty = faulty or Identity(pair.handling, rule, start, fault)
        return faulty

    def _limit_fault(self) -> str | None:
        """Only a perceptron that takes no limit may wait for a line that separates the rows."""
        if not self.endless or not self.base:
            return None
        if self.solution.takes_limit:
            return catalogue.LIMIT_IGNORED
        return (
            None
            if self.base.kind == "perceptron"
            else "It never stops unless a line separates the rows."
        )

    def _predict_fault(self, pair: Pair, rule: Rule | None) -> str | None:
        form, reading = pair.handling.form, pair.handling.reading
        if not reading:
            return None
        rule = rule or self.base or Rule("adaline")
        for trial in self.trials[-3:]:
            trained = self.solution.trained(
                form, trial.fold.X, trial.signs, trial.rate, trial.options.epochs
            )
            if not trained.predictor:
                return None
            is_evident = getattr(trained.predictor, "__name__", "").startswith(
                ("predict", "classify")
            )
            points, line = points_around(trial.fold.X), trained.line(reading)
            try:
                assert trained.predict
                answers = trained.predict(points).astype(np.float64)
            except Exception as error:
                return (
                    f"Its weights are right, but predict fails: {explain(error)}"
                    if is_evident
                    else None
                )
            scores = points @ line[:-1] + line[-1]
            if np.allclose(answers, scores) and (rule.kind == "adaline" or not is_evident):
                continue
            gaps = scores - (rule.low + 1) / 2
            clear = np.abs(gaps) > 1e-9
            negatives = {form.negative, rule.low}
            if not any((answers == np.where(gaps > 0, 1, low))[clear].all() for low in negatives):
                return WRONG_PREDICT
        return None

    def _slips(self) -> list[Slip]:
        kinds, solution = catalogue.ALL, self.solution
        rates = [
            Slip(kinds, {"rate": r}, catalogue.RATE_IGNORED.format(r)) for r in solution.own_rates
        ]
        limits = [Slip(kinds, {"length": n}, catalogue.LIMIT_IGNORED) for n in solution.own_limits]
        return catalogue.SLIPS + rates * solution.takes_rate + limits * solution.takes_limit

    def _slipped(self, rights: list[Rule]) -> Identity | None:
        wrongs = catalogue.wrong_rules(rights[:MOST_CONVENTIONS], self._slips())
        for (right, wrong, words), pair, start in self._attempts(wrongs):
            if self._fits(pair, wrong, start):
                return Identity(pair.handling, right, start, words)
        return None

    def _random(self, rights: list[Rule]) -> Identity | None:
        if not self.solution.draws_rows:
            return None
        steps = invariants.steps_of(rights)
        wrongs = catalogue.wrong_rules(steps, self._slips())
        for (right, rule, words), pair, start in self._attempts(
            [*((rule, rule, None) for rule in steps), *wrongs]
        ):
            small = invariants.small_trials(self.like, rule, separable=self.endless)
            if all(invariants.is_legal(pair, rule, start, trial) for trial in small):
                fault = words or invariants.broken_on_probes(pair, rule, self.like, self.endless)
                fault = fault or self._predict_fault(pair, rule) or self._limit_fault()
                return Identity(pair.handling, right, start, fault, random=True)
        return None

    def _nearest(self, rights: list[Rule]) -> Identity:
        """The convention in which its first steps agree, so that only the bug shows."""
        tiny = [made_up(self.like, n, 2, 1, separable=True) for n in range(4)]
        attempts = list(
            self._attempts([None, *(r for r in rights if not r.length)][:MOST_CONVENTIONS])
        )
        rule, pair, start = max(
            attempts, key=lambda a: sum(self._follows(a[1], a[0], a[2], trial) for trial in tiny)
        )
        with suppress(Endless):
            for trial in self.trials:
                pair.seen(trial)  # an error of its own says more than a guess
        return Identity(pair.handling, rule, start, UNKNOWN)

    def _differences(self, found: Identity) -> list[tuple[Convention, str]]:
        form, reading, trial = found.handling.form, found.handling.reading, self.trials[0]
        pair = next(pair for pair in self.pairs if pair.handling == found.handling)
        base, first = self.base or Rule("perceptron"), pair.start(trial, found.start)
        origin = "its own weights, not the reference's" if first.any() else "zero weights"
        picks_too = pair.spec.arguments.get("pick") == "random"
        listed: list[tuple[Convention, str, object]] = [
            ("start", f"its start: {origin}", (first != pair.start(trial, "reference")).any()),
            ("bias-column", "a bias column: it is given a column of ones", form.ones),
            (
                "threshold",
                "a threshold for a bias: the same number, negated",
                reading and reading.sign < 0,
            ),
            ("limit", "it has no limit, and runs until no row is wrong", self.endless),
            ("order", "it takes the rows in random order", found.random and not picks_too),
            ("order", "it takes the rows in turn", picks_too and found.rule and not found.random),
        ]
        ruled = catalogue.differences(base, found.rule or base, zero_one=not form.negative)
        return [(name, words) for name, words, holds in listed if holds] + ruled
