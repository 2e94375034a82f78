"""Ways to divide rows into those that train and those that test."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Bools, Ints
from bakeoff.core.numeric.orders import FOLDS, Seed, permutations
from bakeoff.core.results.options import Options

Sides: TypeAlias = tuple[Ints, Ints]  # training rows and test rows

DEFAULT_FOLDS = 5
PAST = 1 / 3  # never tested on: a model of fewer rows says little about the model of all
BLOCKS = 20  # enough to put an interval round a score


class Scheme(ABC):
    """Folds of one dataset, or with --test-size a single holdout."""

    manner = ""  # follows "5-fold cross-validation"
    varies = True  # whether a repeat divides the rows anew

    def __init__(self, data: Dataset, options: Options) -> None:
        self.data, self.seed, self.share = data, options.seed, options.test_size
        self.cv, self.wanted = options.cv, 1 if self.share else options.cv or DEFAULT_FOLDS
        self.sizes = np.bincount(data.y, minlength=len(data.schema.classes))
        self.notes: list[str] = []
        self.folds = self._prepare()

    @abstractmethod
    def _prepare(self) -> int:
        """How many folds there can be."""

    @abstractmethod
    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        """One repeat's splits."""

    def _names(self, chosen: Bools) -> str:
        return listed(self.data.schema.classes[at] for at in np.flatnonzero(chosen))

    def _fewer(self, folds: int, why: str) -> int:
        if folds < self.wanted:
            self.notes.append(f"{counted(folds, 'fold')}, not {self.wanted}, {why}.")
        return min(folds, self.wanted)

    def _refusal(self, why: str) -> InputError:
        cure = "add data, or shuffle anyway with --split random"
        return InputError(f"{self.data.name}: no honest score exists, as {why}; {cure}")

    def _need_two(self, usable: Bools, place: str) -> None:
        """Refuse unless two classes can be both learned and tested, and name the rest."""
        confined = (self.sizes > 0) & ~usable
        which = "class {} lies" if confined.sum() == 1 else "classes {} each lie"
        why = f"{which.format(self._names(confined))} within one {place}"
        if usable.sum() < 2:
            raise self._refusal(why)
        if confined.any():
            self.notes.append(f"The {why}, and cannot be both learned and tested.")

    def _enough_for_each_class(self, counts: Ints, noun: str) -> int:
        small = listed(
            f"{name} ({counted(count, noun)})"
            for name, count in zip(self.data.schema.classes, counts.tolist(), strict=True)
            if 1 < count < self.wanted
        )
        why = f"so that every fold tests every class: {small}"
        return self._fewer(int(counts[counts > 1].min()), why)


class AtRandom(Scheme):
    def _prepare(self) -> int:
        rows = len(self.data.y)
        if self.share:
            if rows - math.ceil(self.share * rows) < 2:
                raise InputError(f"--test-size {self.share} leaves too few training rows")
            return 1
        if self.cv and self.cv > rows:
            raise InputError(f"--cv {self.cv} needs {self.cv} rows, and there are {rows}")
        if self.sizes.max() < 2:
            raise InputError("no class has two rows to cross-validate with; use --train-only")
        folds = self._enough_for_each_class(self.sizes, "row")
        if single := self._names(self.sizes == 1):
            self.notes.append(
                "A class of 1 row cannot be both learned and tested, and counts as never "
                f"recalled: {single}."
            )
        return folds

    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        if self.share:  # as scikit-learn's train_test_split
            shuffled = np.random.RandomState((self.seed + repeat) % 2**32).permutation(len(data.y))
            tested = math.ceil(self.share * len(data.y))
            yield shuffled[tested:], shuffled[:tested]
        else:
            yield from _by_fold(_deal(data.y, self.folds, (self.seed, repeat)), self.folds)


class ByGroup(Scheme):
    """Whole groups are dealt out as rows are, each under the rarest class that it holds."""

    manner = " by group"

    def _prepare(self) -> int:
        self.groups, classes = _numbered(self.data), len(self.sizes)
        rows = np.bincount(self.groups)
        pairs = np.unique(self.groups * classes + self.data.y, return_counts=True)[0]
        group, label = np.divmod(pairs, classes)
        spread = np.bincount(label, minlength=classes)
        self._need_two(spread > 1, "group")
        self.kinds = np.full(len(rows), classes)
        np.minimum.at(self.kinds, group, np.argsort(np.argsort(spread, kind="stable"))[label])
        self.magnitudes = np.log2(rows.max() / rows).astype(np.int64)
        if self.share:
            return 1
        if self.cv:  # it may mean one group a fold, where folds do lack classes
            folds = self._fewer(len(rows), f"as there are {len(rows)} groups")
        else:
            folds = self._enough_for_each_class(spread, "group")
        self.varies = folds < len(rows)
        return folds

    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        seed = (self.seed, repeat)
        if self.share:
            yield from _by_fold(~self._held_out(self.share, seed)[self.groups], 1)
        else:  # large groups are dealt before small ones, which evens the folds
            strata = self.kinds * (self.magnitudes.max() + 1) + self.magnitudes
            yield from _by_fold(_deal(strata, self.folds, seed)[self.groups], self.folds)

    def _held_out(self, share: float, seed: Seed) -> Bools:
        order, counts = _shuffled_by(self.kinds, seed), np.bincount(self.kinds)
        tested = np.minimum(np.maximum(np.rint(share * counts), 1), counts - 1)
        if tested.max() < 1:
            tested[self.kinds[order[-1]]] = 1
        held = np.empty(len(order), dtype=bool)
        held[order] = (
            np.arange(len(order)) < (np.cumsum(counts) - counts + tested)[self.kinds[order]]
        )
        return held


class ByBlock(Scheme):
    """A fold is a run of blocks. Each repeat moves the cuts along by one block."""

    manner = " by block"

    def _prepare(self) -> int:
        self.blocks = _numbered(self.data)
        self.count = int(self.blocks.max()) + 1
        self.folds = self._fewer(self.count, f"as there are {counted(self.count, 'block')}")
        self.varies = self.folds < self.count
        self._need_two(_usable(self.data, self.sides(self.data, 0)), "stretch of rows")
        return self.folds

    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        places = (self.blocks + repeat) % self.count
        if self.share:
            tested = min(max(round(self.share * self.count), 1), self.count - 1)
            return _by_fold(places < self.count - tested, 1)
        return _by_fold(places * self.folds // self.count, self.folds)


class ByTime(Scheme):
    """Each period but the first is tested on, after training on all that came before it."""

    manner = " by time"
    varies = False

    def _prepare(self) -> int:
        assert self.data.time is not None
        self.time = self.data.time
        ordered = np.sort(self.time[~np.isnan(self.time)])
        if untimed := len(self.time) - len(ordered):
            self.notes.append(f"Left out {counted(untimed, 'row')} without a time.")
        starts = np.flatnonzero(np.diff(ordered)) + 1
        if not len(starts):
            raise self._refusal("all rows have one time")
        shares = np.linspace(1 - self.share if self.share else PAST, 1, self.wanted + 1)[:-1]
        if len(starts) > self.wanted:  # the nearest places at which a new moment starts
            middles = (starts[1:] + starts[:-1]) / 2
            starts = starts[np.searchsorted(middles, shares * len(ordered))]
        cuts = [*dict.fromkeys(ordered[starts].tolist()), math.inf]
        self.periods = list(enumerate(pairwise(cuts)))
        usable = _usable(self.data, self.sides(self.data, 0))
        self.periods = [period for period in self.periods if self._can_learn(self._side(*period))]
        self._need_two(usable, "period")
        if not self.periods:
            raise self._refusal("no period follows rows of two classes")
        return self._fewer(len(self.periods), "as no more periods can be tested on")

    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        return (self._side(*period) for period in self.periods)

    def _side(self, turn: int, period: tuple[float, float]) -> Sides:
        past, now = self.time < period[0], (self.time >= period[0]) & (self.time < period[1])
        if (groups := self.data.groups) is not None:
            # New groups are tested on, and so are old ones in turn, which then do not train.
            turns = min(round(1 / self.share) if self.share else self.wanted, groups.max() + 1)
            is_old = np.bincount(groups[past], minlength=groups.max() + 1) > 0
            in_turn = _deal(np.zeros_like(is_old), max(turns, 2), (self.seed, 0)) == turn % turns
            now &= (in_turn | ~is_old)[groups]
            past &= np.bincount(groups[now], minlength=len(is_old))[groups] == 0
        return np.flatnonzero(past), np.flatnonzero(now)

    def _can_learn(self, sides: Sides) -> bool:
        return len(sides[1]) > 0 and np.count_nonzero(np.bincount(self.data.y[sides[0]])) > 1


class AsGiven(Scheme):
    """The splits of a caller's scikit-learn splitter."""

    varies = False

    def __init__(self, data: Dataset, options: Options, splitter: Any) -> None:
        self.splitter, self.manner = splitter, f" by {type(splitter).__name__}"
        super().__init__(data, options)

    def _prepare(self) -> int:
        splitter, data, name = self.splitter, self.data, type(self.splitter).__name__
        routing = getattr(splitter, "get_metadata_routing", None)
        takes_groups = not routing or routing().consumes("split", ["groups"])
        try:
            pairs = list(splitter.split(data.X, data.y, data.groups if takes_groups else None))
        except ValueError as error:
            raise InputError(f"{name}: {error}") from None
        self.given = [(np.asarray(a, np.int64), np.asarray(b, np.int64)) for a, b in pairs]
        if not pairs or not all(len(rows) for pair in pairs for rows in pair):
            raise InputError(f"{name} left no rows to train or to test on")
        return len(pairs)

    def sides(self, data: Dataset, repeat: int) -> Iterator[Sides]:
        return iter(self.given)


SCHEMES: dict[str, type[Scheme]] = {
    "random": AtRandom,
    "groups": ByGroup,
    "blocks": ByBlock,
    "time": ByTime,
}


def _numbered(data: Dataset) -> Ints:
    """The groups, without the gaps that taking some rows leaves among their numbers."""
    assert data.groups is not None
    return (np.cumsum(np.bincount(data.groups) > 0) - 1)[data.groups]


def _usable(data: Dataset, splits: Iterator[Sides]) -> Bools:
    """For each class, whether some split has it on both sides."""
    usable = np.zeros(len(data.schema.classes), dtype=bool)
    for sides in splits:
        usable |= np.all([np.bincount(data.y[rows], minlength=len(usable)) for rows in sides], 0)
    return usable


def _by_fold(fold_of: NDArray[np.integer | np.bool_], folds: int) -> Iterator[Sides]:
    for fold in range(folds):
        yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)


def _shuffled_by(strata: NDArray[np.integer | np.bool_], seed: Seed) -> Ints:
    shuffled = next(permutations(len(strata), seed, FOLDS))
    narrow = strata.astype(np.min_scalar_type(int(strata.max())))  # sorts in linear time
    return shuffled[np.argsort(narrow[shuffled], kind="stable")]


def _deal(strata: NDArray[np.integer | np.bool_], folds: int, seed: Seed) -> NDArray[np.int32]:
    """Each row's fold. Dealing out the rows class by class keeps every fold's balance."""
    fold_of = np.empty(len(strata), dtype=np.int32)
    fold_of[_shuffled_by(strata, seed)] = np.arange(len(strata)) % folds
    return fold_of
