"""Ways to divide rows into those that train and those that test."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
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
            yield from by_fold(deal(data.y, self.folds, (self.seed, repeat)), self.folds)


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


def by_fold(fold_of: NDArray[np.integer | np.bool_], folds: int) -> Iterator[Sides]:
    for fold in range(folds):
        yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)


def shuffled_by(strata: NDArray[np.integer | np.bool_], seed: Seed) -> Ints:
    shuffled = next(permutations(len(strata), seed, FOLDS))
    narrow = strata.astype(np.min_scalar_type(int(strata.max())))  # sorts in linear time
    return shuffled[np.argsort(narrow[shuffled], kind="stable")]


def deal(strata: NDArray[np.integer | np.bool_], folds: int, seed: Seed) -> NDArray[np.int32]:
    """Each row's fold. Dealing out the rows class by class keeps every fold's balance."""
    fold_of = np.empty(len(strata), dtype=np.int32)
    fold_of[shuffled_by(strata, seed)] = np.arange(len(strata)) % folds
    return fold_of
