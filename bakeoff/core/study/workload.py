"""Weighs a comparison, to choose between plain and compiled loops, and one core or several."""

from collections.abc import Sequence

from bakeoff.core.fit.encoding import stays_sparse, width_of
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.workers import cores
from bakeoff.core.study.contest import Contest

# In visits of a row by a learner, weighted by the row's width.
WORTH_COMPILING = 1_500_000
WORTH_A_THREAD = 300_000  # one epoch; smaller ones would only queue for the interpreter
WORTH_A_WORKER = 500_000
LARGE_FOLD = 5_000_000  # cells
# Guesses: a transform's growth, a text's words, and the cost of a sparse entry beside a dense one.
TRANSFORMED, WORDS, SPARSE_ENTRY = 4, 20, 4


class Workload:
    def __init__(self, contest: Contest, specs: Sequence[LearnerSpec], datasets: int = 1) -> None:
        """`datasets` is how many the study has, each taken to be like this one."""
        splitter, data = contest.splitter, contest.splitter.data
        protocol, classes = splitter.protocol, len(splitter.sizes)
        width = width_of(data) * (TRANSFORMED if contest.options.transform else 1)
        if stays_sparse(data):
            width = SPARSE_ENTRY * (data.X.size // len(data.y) + WORDS * len(data.texts))
        self.jobs, self.splits = splitter.options.jobs, protocol.splits
        self.cells = protocol.train_rows * width
        self.epoch = protocol.train_rows * (width + 8) * (classes if classes > 2 else 1)
        self.learner = self.epoch * splitter.options.epochs * protocol.splits
        fits = sum(spec.fits for spec in specs if _has_loops(spec) and not spec.profile.featureless)
        self.compiled = fits * self.learner * datasets > WORTH_COMPILING

    def compiles(self, spec: LearnerSpec) -> bool:
        """Whether plain Python would take longer than loading the compiled loops."""
        return self.compiled and _has_loops(spec)

    def is_heavy(self, address: Address) -> bool:
        return self.compiled or address.kind != "built-in"

    def side_by_side(self, place: Address, learners: int) -> int:
        """How many fits to run at once, of so many learners that run in one place."""
        if place.kind != "built-in":
            worthwhile = place.trusted or self.learner > WORTH_A_WORKER
            return min(self.jobs or (cores() if worthwhile else 1), self.splits * learners)
        if self.jobs or not self.compiled or self.epoch < WORTH_A_THREAD:
            return self.jobs or 1
        # Each split in progress is a copy of the data.
        return min(cores(), learners) if self.cells > LARGE_FOLD else cores()


def _has_loops(spec: LearnerSpec) -> bool:
    return not (spec.failure or spec.profile.plain_class)
