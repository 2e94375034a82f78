"""Says what a submission is: the reference, another convention, or a rule with a known slip."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from msgspec import Struct

from bakeoff.core.grade import catalogue, invariants
from bakeoff.core.grade.catalogue import Convention, Slip
from bakeoff.core.grade.predicting import negatives_meant, predict_fault
from bakeoff.core.grade.rules import FOREVER, UNTIL_SETTLED, Rule
from bakeoff.core.grade.searching import Search, handlings
from bakeoff.core.grade.solution import Handling, Solution
from bakeoff.core.grade.trials import Pair, Start, Trial, made_up, probes
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.trained import Endless

MOST_CONVENTIONS = 60  # in which slips are looked for
UNKNOWN = "No known slip gives these weights."
NEVER_ENDS = "It never stops unless a line separates the rows."


class Identity(Struct):
    handling: Handling
    rule: Rule | None  # the right one that it follows, or is nearest to; None is the reference
    start: Start
    diagnosis: str | None = None  # what is wrong, if anything
    random: bool = False  # it picks its rows at random
    endless: bool = False  # it stops only when no row is wrong
    differences: list[tuple[Convention, str]] = []


class Identifier:
    def __init__(
        self, solution: Solution, reference: LearnerSpec, like: Trial, also: Sequence[Trial]
    ) -> None:
        """It makes up rows `like` those of one dataset. `also` are datasets to follow as well."""
        self.solution, self.base, self.like = solution, catalogue.rule_of(reference), like
        easy, hard, learner = *probes(like), reference.load()
        self.pairs = [
            Pair(solution, way, reference, learner) for way in handlings(solution, easy[0])
        ]
        self.endless = isinstance(self.pairs[0].failure(hard[0]), Endless)
        if self.endless:
            hard = [made_up(like, number, 20, 5, separable=True) for number in range(3)]
            also = [trial if trial.is_separable() else trial.separated() for trial in also]
        self.probes = easy + hard
        self.search, self.rights = Search([*self.probes, *also]), self._rights()

    def identify(self) -> Identity:
        found = self._exact()
        # Given labels that it does not expect, any code does something odd.
        negatives = [] if found else negatives_meant(self.pairs[0], self.probes[0])
        groups = [[p for p in self.pairs if p.handling.form.negative == n] for n in negatives]
        groups[1:] = [list(filter(self._moves, pairs)) for pairs in groups[1:]]
        for pairs in groups:
            found = found or self._slipped(pairs) or self._random(pairs)
        if found:
            found.differences = self._differences(found)
        found = found or self._nearest(list(chain(*groups)) or self.pairs)
        found.endless = self.endless
        return found

    def _moves(self, pair: Pair) -> bool:
        seen = pair.seen(self.probes[-1])
        return bool(seen and not seen.agrees(pair.start(self.probes[-1], "own")))

    def _rights(self) -> list[Rule]:
        solution, base, own = self.solution, self.base, dict[str, Sequence[Any]]()
        if not base:
            return []
        if not solution.takes_rate:
            own["rate"] = [None, *solution.own_rates]
        if not solution.takes_limit:
            own["length"] = [None, *solution.own_limits, self.like.options.epochs]
            if base.kind == "adaline" and "tolerance" in solution.roles:
                own["length"] = [*own["length"], UNTIL_SETTLED]
        if self.endless:
            own |= {"length": [FOREVER], "unit": ["epochs", "first", "last"]}
        elif solution.counts_epochs:
            own["unit"] = ["epochs"]
        return catalogue.right_rules(base, own)

    def _slips(self) -> list[Slip]:
        solution = self.solution
        rates = solution.own_rates if solution.takes_rate else ()
        return catalogue.slips(rates, solution.own_limits if solution.takes_limit else ())

    def _exact(self) -> Identity | None:
        itself: list[tuple[Rule | None, Pair, Start]] = [(None, p, "reference") for p in self.pairs]
        rules: list[Rule | None] = [None, *self.rights]
        faulty = None
        for rule, pair, start in chain(itself, self.search.attempts(rules, self.pairs)):
            if (rule or not self.endless) and self.search.fits(rule, pair, start):
                if not (fault := self._other_fault(pair, rule)):
                    return Identity(pair.handling, rule, start)
                faulty = faulty or Identity(pair.handling, rule, start, fault)
        return faulty

    def _other_fault(self, pair: Pair, rule: Rule | None) -> str | None:
        """Of one whose weights are right."""
        if self.endless and self.solution.takes_limit:
            return catalogue.LIMIT_IGNORED
        if self.endless and rule and rule.kind != "perceptron":
            return NEVER_ENDS
        return predict_fault(pair, rule or self.base or Rule("adaline"), self.probes[-3:])

    def _slipped(self, pairs: list[Pair]) -> Identity | None:
        wrongs = catalogue.wrong_rules(self.rights[:MOST_CONVENTIONS], self._slips())
        for (right, wrong, words), pair, start in self.search.attempts(wrongs, pairs):
            if self.search.fits(wrong, pair, start):
                return Identity(pair.handling, right, start, words)
        return None

    def _random(self, pairs: list[Pair]) -> Identity | None:
        steps = invariants.steps_of(self.rights) if self.solution.draws_rows else []
        slips = [slip for slip in self._slips() if "length" not in slip.changes]
        rules = [*((rule, rule, None) for rule in steps), *catalogue.wrong_rules(steps, slips)]
        for (right, rule, words), pair, start in self.search.attempts(rules, pairs):
            small = invariants.small_trials(self.like, rule, separable=self.endless)
            if all(invariants.is_legal(pair, rule, start, trial) for trial in small):
                fault = words or invariants.broken_on_probes(
                    pair, rule, start, self.like, self.endless
                )
                fault = fault or self._other_fault(pair, rule)
                return Identity(pair.handling, right, start, fault, random=True)
        return None

    def _nearest(self, pairs: list[Pair]) -> Identity:
        """The convention in which its first steps agree, so that only the bug shows."""
        tiny = [made_up(self.like, number, 2, 1, separable=True) for number in range(4)]
        rules = [None, *(rule for rule in self.rights if not rule.length and rule.unit == "epochs")]

        def agreements(attempt: tuple[Rule | None, Pair, Start]) -> int:
            rule, pair, start = attempt
            return sum(self.search.follows(rule, pair, start, trial) for trial in tiny)

        attempts = self.search.attempts(rules[:MOST_CONVENTIONS], pairs)
        rule, pair, start = max(attempts, key=agreements)
        errors = (error for error in map(pair.failure, self.probes) if isinstance(error, Exception))
        if error := next(errors, None):
            raise error  # it says more than a guess
        return Identity(pair.handling, rule, start, UNKNOWN)

    def _differences(self, found: Identity) -> list[tuple[Convention, str]]:
        form, reading, trial = found.handling.form, found.handling.reading, self.probes[0]
        pair = next(pair for pair in self.pairs if pair.handling == found.handling)
        base, first = self.base or Rule("perceptron"), pair.start(trial, found.start)
        origin = "its own weights, not the reference's" if first.any() else "zero weights"
        picks_too = pair.spec.arguments.get("pick") == "random"
        is_negated = reading and reading.sign < 0
        listed: list[tuple[Convention, str, object]] = [
            ("start", f"its start: {origin}", (first != pair.start(trial, "reference")).any()),
            ("bias-column", "a bias column: it is given a column of ones", form.ones),
            ("threshold", "a threshold for a bias: the same number, negated", is_negated),
            ("limit", "it has no limit, and runs until no row is wrong", self.endless),
            (
                "limit",
                "it learns one row a call, so it is given each in turn",
                form.packing == "row",
            ),
            ("order", "it takes the rows in random order", found.random and not picks_too),
            ("order", "it takes the rows in turn", picks_too and found.rule and not found.random),
        ]
        ruled = catalogue.differences(base, found.rule or base, zero_one=not form.negative)
        return [(name, words) for name, words, holds in listed if holds] + ruled
