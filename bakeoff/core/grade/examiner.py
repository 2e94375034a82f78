"""Takes one hand-in through its scratch folder and its worker."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from bakeoff.core.contract.errors import InputError
from bakeoff.core.grade.assignment import Assignment
from bakeoff.core.grade.examining import NEVER_STOPS, Case, check, identify, locate
from bakeoff.core.grade.identifying import UNKNOWN, Identity
from bakeoff.core.grade.roster import HandIn
from bakeoff.core.grade.scoring import scored
from bakeoff.core.grade.solution import Handling
from bakeoff.core.grade.sources import source_of
from bakeoff.core.grade.trials import Trial
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.grades import PASSING, Judgement, Submission

ADAPTER = "bakeoff_adapter.py"
SLOW = "It ran out of time on made-up rows, so its convention is not known."
PROBES = "made-up rows"


class Examiner(Struct):
    workers: Workers
    reference: LearnerSpec
    trials: dict[str, Trial]
    hidden: Collection[str]
    assignment: Assignment
    adapter: Path | None

    def grade(self, hand_in: HandIn) -> Submission:
        if not hand_in.code:
            reason = hand_in.problem or "it has no Python file or notebook"
            return self._failed(hand_in, hand_in.shown, Failure("error", reason))
        with TemporaryDirectory(prefix="bakeoff-", ignore_cleanup_errors=True) as scratch:
            # Deep enough that ../.. is still its own.
            folder = Path(scratch, "course", "student", "work").resolve()
            address = Address("file", hand_in.shown, str(folder))
            try:
                return self._examine(hand_in, address, self._case(hand_in, address))
            except (InputError, OSError) as problem:
                return self._failed(hand_in, hand_in.shown, Failure("error", str(problem)))
            finally:
                self.workers.release(address)

    def interrupted(self, hand_in: HandIn) -> Submission:
        return self._failed(hand_in, hand_in.shown, INTERRUPTED)

    def _case(self, hand_in: HandIn, address: Address) -> Case:
        hand_in.copy_to(folder := Path(address.location))
        if self.adapter:
            shutil.copyfile(self.adapter, folder / ADAPTER)
        files = {name: source_of(hand_in.files[name]) for name in hand_in.code}
        seed, isolated = (
            next(iter(self.trials.values())).options.seed,
            self.workers.isolates(address),
        )
        adapter = ADAPTER if self.adapter else None
        return Case(folder, files, adapter, self.reference, self.assignment, seed, isolated)

    def _examine(self, hand_in: HandIn, address: Address, case: Case) -> Submission:
        main = self.workers.call(address, locate, case)
        if isinstance(main, Failure):
            return self._failed(hand_in, hand_in.shown, main)
        file = hand_in.shown if hand_in.main else f"{hand_in.shown}/{main}"
        found = self._identity(address, case)
        if isinstance(found, Failure) and (found.status != "timeout" or found == NEVER_STOPS):
            return self._failed(hand_in, file, found)
        # What hangs on the made-up rows may still earn points on some data.
        identity = (
            Identity(Handling(), None, "reference", SLOW) if isinstance(found, Failure) else found
        )
        checks = list[Judgement]()
        for each in self._checks(address, case, identity):
            if isinstance(found, Failure) and not checks and each.verdict == "timeout":
                return self._failed(hand_in, file, found)
            checks.append(each)
        trials = dict(zip(self.trials.values(), checks, strict=True))
        if found is identity and not (identity.diagnosis or identity.random):
            # The made-up rows may not have told two conventions apart.
            also = [trial for trial, each in trials.items() if each.verdict == "differs"]
            second = self.workers.call(address, identify, case, also[0], also) if also else None
            if isinstance(second, Identity) and not second.diagnosis:
                identity, checks = second, list(self._checks(address, case, second))
            elif also:
                identity.diagnosis = UNKNOWN
        if all(each.verdict in PASSING for each in checks):
            if isinstance(found, Failure):
                checks.append(Judgement(verdict=found.status, dataset=PROBES, reason=found.reason))
            elif identity.diagnosis:
                checks.append(
                    Judgement(verdict="differs", dataset=PROBES, compared=checks[0].compared)
                )
        return scored(hand_in, file, identity, checks, self.assignment)

    def _identity(self, address: Address, case: Case) -> Identity | Failure:
        """On made-up rows as wide as the first dataset's that it copes with."""
        by_width = {trial.width: trial for trial in self.trials.values()}
        failures = []
        for like in by_width.values():
            found = self.workers.call(address, identify, case, like)
            if not isinstance(found, Failure) or found.status != "error":
                return found
            failures.append(found)
        return failures[0]

    def _checks(self, address: Address, case: Case, identity: Identity) -> Iterator[Judgement]:
        contrast = not identity.diagnosis
        for name, trial in self.trials.items():
            found = self.workers.call(address, check, case, identity, trial, contrast)
            if isinstance(found, Failure):
                found = Judgement(verdict=found.status, reason=found.reason)
            found.dataset, found.hidden = name, name in self.hidden
            contrast = contrast and not found.first_difference
            yield found

    def _failed(self, hand_in: HandIn, file: str, failure: Failure) -> Submission:
        checks = [
            Judgement(
                verdict=failure.status,
                reason=failure.reason,
                dataset=name,
                hidden=name in self.hidden,
            )
            for name in self.trials
        ]
        return scored(hand_in, file, None, checks, self.assignment)
