"""Schemes that keep related rows apart from training: by group, by block and by time."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bakeoff.core.contract.errors import counted
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Bools, Ints
from bakeoff.core.numeric.orders import Seed
from bakeoff.core.study.schemes import Scheme, Sides, by_fold, deal, shuffled_by

PAST = 1 / 3  # never tested on: a model of fewer rows says little about the model of all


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
            yield from by_fold(~self._held_out(self.share, seed)[self.groups], 1)
        else:  # large groups are dealt before small ones, which evens the folds
            strata = self.kinds * (self.magnitudes.max() + 1) + self.magnitudes
            yield from by_fold(deal(strata, self.folds, seed)[self.groups], self.folds)

    def _held_out(self, share: float, seed: Seed) -> Bools:
        order, counts = shuffled_by(self.kinds, seed), np.bincount(self.kinds)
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
            return by_fold(places < self.count - tested, 1)
        return by_fold(places * self.folds // self.count, self.folds)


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
            in_turn = deal(np.zeros_like(is_old), max(turns, 2), (self.seed, 0)) == turn % turns
            now &= (in_turn | ~is_old)[groups]
            past &= np.bincount(groups[now], minlength=len(is_old))[groups] == 0
        return np.flatnonzero(past), np.flatnonzero(now)

    def _can_learn(self, sides: Sides) -> bool:
        classes = int(np.count_nonzero(np.bincount(self.data.y[sides[0]])))
        return classes > 1 and len(sides[1]) > 0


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
