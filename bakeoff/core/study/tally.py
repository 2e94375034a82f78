"""One learner's outcomes on one dataset, and the rows that they answer."""

import itertools

from msgspec import Struct

from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.study.tasks import Outcome


class Tested(Struct):
    """The test rows of one split."""

    repeat: int
    rows: Ints
    y: Ints
    units: Ints  # each row's group or block, or else the row itself


class Tally:
    def __init__(self, spec: LearnerSpec) -> None:
        self.spec = spec
        self.outcomes: dict[int, Outcome] = {}  # by split
        self.failures: dict[int, Failure] = {-1: spec.failure} if spec.failure else {}
        self.advice = ""  # after divergence
        self.notes: list[str] = []

    @property
    def failure(self) -> Failure | None:
        """The earliest split's, so that it does not depend on which thread came first."""
        return self.failures[min(self.failures)] if self.failures else None

    @property
    def finished(self) -> int:
        return next(split for split in itertools.count() if split not in self.outcomes)
