"""Protocols: which rows train and which test. Fixed once, for all learners."""

import math
import threading
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.folds import Fold, make_fold
from bakeoff.core.fit.preparation import input_names
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import FOLDS, Seed, permutations
from bakeoff.core.results.document import Protocol
from bakeoff.core.results.options import Options
from bakeoff.core.study.sources import Source

DEFAULT_FOLDS = 5
DEFAULT_REPEATS = 3


class Split:
    """Prepared by the first learner that needs it, and freed after the last."""

    def __init__(self, make: Callable[[], Fold]) -> None:
        self._fold: Fold | Callable[[], Fold] = make
        self._lock = threading.Lock()

    def fold(self) -> Fold:
        with self._lock:
            if callable(self._fold):
                self._fold = self._fold()
            return self._fold


class Plan:
    """The splits of one dataset."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self.options, self.data = source, options, source.data
        self.notes: list[str] = []
        self.sizes = np.bincount(self.data.y, minlength=len(self.data.schema.classes))
        self.width = len(input_names(self.data.schema.features))
        self.folds = 1
        rows, repeats = len(self.data.y), options.repeats or 1
        if options.train_only:
            self.kind, text = "train-only", "all rows train, none test"
        elif source.test:
            self.kind, text = "test-set", f"{rows:,} train, {len(source.test[1]):,} test"
            text += f" from {source.test_name}"
        elif options.test_size:
            tested = math.ceil(options.test_size * rows)
            if rows - tested < 2:
                raise InputError(f"--test-size {options.test_size} leaves too few training rows")
            self.kind, text = "holdout", f"{rows - tested:,} train, {tested:,} test"
        else:
            self.folds, repeats = self._choose_folds(), options.repeats or DEFAULT_REPEATS
            self.kind, text = "cv", f"{self.folds}-fold cross-validation"
        self.repeats = repeats
        if repeats > 1:
            text += f", {repeats:,} repeats" + (" on new draws" if options.redraw else "")
        train, test = next(self._rows(self.data, 0))
        self.first_tested = test
        self.protocol = Protocol(
            kind=self.kind,  # type: ignore[arg-type]
            description=text,
            splits=self.folds * repeats,
            train_rows=len(train),
            test_rows=len(source.test[1]) if self.kind == "test-set" and source.test else len(test),
        )
        self._note_absent_classes(train, test)

    @property
    def has_one_test_set(self) -> bool:
        """Repeats over the same test rows say nothing new about other data."""
        same_test = self.kind == "test-set" and not (self.options.redraw and not self.options.test)
        return same_test or (self.kind == "holdout" and self.repeats == 1)

    def _choose_folds(self) -> int:
        wanted, rows = self.options.cv or DEFAULT_FOLDS, len(self.data.y)
        if self.options.cv and wanted > rows:
            raise InputError(f"--cv {wanted} needs {wanted} rows, and there are {rows}")
        if self.sizes.max() < 2:
            raise InputError("no class has two rows to cross-validate with; use --train-only")
        sizes = dict(zip(self.data.schema.classes, self.sizes.tolist(), strict=True))
        folds = min(wanted, *(size for size in sizes.values() if size > 1))
        if folds < wanted:
            small = listed(
                f"{name} ({size} rows)" for name, size in sizes.items() if 1 < size < wanted
            )
            self.notes.append(
                f"{folds} folds, not {wanted}, so that every fold tests every class: {small}."
            )
        if single := [name for name, size in sizes.items() if size == 1]:
            self.notes.append(
                "A class of 1 row cannot be both learned and tested, and counts as never "
                f"recalled: {listed(single)}."
            )
        return folds

    def _note_absent_classes(self, train: Ints, test: Ints) -> None:
        if self.kind in ("holdout", "test-set"):
            tested = self.source.test[1] if self.source.test else self.data.y[test]
            for part, y in {"training": self.data.y[train], "test": tested}.items():
                sizes = np.bincount(y, minlength=len(self.sizes))
                if absent := [self.data.schema.classes[c] for c in np.flatnonzero(sizes == 0)]:
                    which = counted(len(absent), "class")
                    self.notes.append(f"The {part} rows lack {which}: {listed(absent)}.")

    def _rows(self, data: Dataset, repeat: int) -> Iterator[tuple[Ints, Ints]]:
        """The training and the test rows of each of a repeat's splits."""
        rows, seed = len(data.y), self.options.seed
        if self.kind == "cv":
            fold_of = _deal(data.y, self.folds, (seed, repeat))
            for fold in range(self.folds):
                yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        elif self.kind == "holdout" and self.options.test_size:
            shuffled = np.random.RandomState((seed + repeat) % 2**32).permutation(rows)
            tested = math.ceil(self.options.test_size * rows)
            yield shuffled[tested:], shuffled[:tested]
        else:
            yield np.arange(rows), np.arange(0)

    def splits(self) -> Iterator[Split]:
        same_rows = self.kind in ("train-only", "test-set") and not self.options.redraw
        split = None
        for repeat in range(self.repeats):
            if split and same_rows:
                yield split
                continue
            source = self.source.redrawn(repeat) if self.options.redraw else self.source
            given = source.test if self.kind == "test-set" else None
            for train, test in self._rows(source.data, repeat):
                split = Split(
                    partial(make_fold, source.data, self.options.scale, train, test, given)
                )
                yield split


def _deal(y: Ints, folds: int, seed: Seed) -> NDArray[np.int32]:
    """Each row's fold. Dealing out the rows class by class keeps every fold's balance."""
    shuffled = next(permutations(len(y), seed, FOLDS))
    by_class = shuffled[np.argsort(y[shuffled].astype(np.int16), kind="stable")]
    fold_of = np.empty(len(y), dtype=np.int32)
    fold_of[by_class] = np.arange(len(y)) % folds
    return fold_of
