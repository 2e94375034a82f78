"""Which rows train and which test. Fixed once, for all learners."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import FOLDS, Seed, permutations
from bakeoff.core.results.document import Protocol, ProtocolKind
from bakeoff.core.results.options import Options

DEFAULT_FOLDS = 5
DEFAULT_REPEATS = 3


@dataclass(frozen=True)
class Split:
    index: int  # among all the dataset's splits; it seeds the fits
    repeat: int
    train: Ints
    test: Ints  # rows of `Dataset.test` if there is one; none if all rows train

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(str(len(self.train)).encode())
        for rows in (self.train, self.test):
            digest.update(np.ascontiguousarray(rows).data)
        return digest.hexdigest()

    def of(self, data: Dataset) -> tuple[Dataset, Dataset | None]:
        """Copies of the training and the test rows."""
        return data.take(self.train), (data.test or data).take(self.test) if len(
            self.test
        ) else None


class Splitter:
    """The splits of one dataset."""

    def __init__(self, data: Dataset, options: Options, custom: Any = None) -> None:
        """`custom` is a scikit-learn splitter, which then decides alone."""
        self.data, self.options = data, options
        self.notes: list[str] = []
        self.sizes = np.bincount(data.y, minlength=len(data.schema.classes))
        self.folds, self.repeats, rows = 1, options.repeats or 1, len(data.y)
        self.kind: ProtocolKind
        self.given = [] if custom is None else _splits_of(custom, data)
        if self.given:
            self.folds, self.repeats = len(self.given), 1
            self.kind, text = "cv", f"{counted(self.folds, 'split')} by {type(custom).__name__}"
        elif options.train_only:
            self.kind, text = "train-only", "all rows train, none test"
        elif data.test:
            source = "the same source" if data.test.name == data.name else data.test.name
            self.kind, text = "test-set", f"{rows:,} train, {len(data.test.y):,} test from {source}"
        elif options.test_size:
            tested = math.ceil(options.test_size * rows)
            if rows - tested < 2:
                raise InputError(f"--test-size {options.test_size} leaves too few training rows")
            self.kind, text = "holdout", f"{rows - tested:,} train, {tested:,} test"
        else:
            self.folds, self.repeats = self._choose_folds(), options.repeats or DEFAULT_REPEATS
            self.kind, text = "cv", f"{self.folds}-fold cross-validation"
        if self.repeats > 1:
            text += f", {self.repeats:,} repeats" + (" on new draws" if options.redraw else "")
        self.first = next(self.splits(data, 0))
        self.protocol = Protocol(
            kind=self.kind,
            description=text,
            splits=self.folds * self.repeats,
            train_rows=len(self.first.train),
            test_rows=len(self.first.test),
            split=data.split,
        )
        self._note_absent_classes()

    @property
    def unit(self) -> Literal["row", "group", "block"]:
        """What is independent of others of its kind."""
        return {"random": "row", "groups": "group"}.get(self.data.split, "block")  # type: ignore[return-value]

    def units(self, split: Split) -> Ints:
        """The independent unit that each of the split's test rows belongs to."""
        data = self.data
        return split.test if data.test or data.groups is None else data.groups[split.test]

    @property
    def has_one_test_set(self) -> bool:
        """Repeats over the same test rows say nothing new about other data."""
        same_test = self.kind == "test-set" and not (self.options.redraw and not self.options.test)
        return same_test or (self.kind == "holdout" and self.repeats == 1)

    def splits(self, data: Dataset, repeat: int) -> Iterator[Split]:
        """One repeat's. `data` is the dataset, or that repeat's draw of it."""
        for fold, (train, test) in enumerate(self._rows(data, repeat)):
            yield Split(repeat * self.folds + fold, repeat, train, test)

    def _rows(self, data: Dataset, repeat: int) -> Iterator[tuple[Ints, Ints]]:
        rows, seed = len(data.y), self.options.seed
        if self.given:
            yield from self.given
        elif self.kind == "cv":
            fold_of = _deal(data.y, self.folds, (seed, repeat))
            for fold in range(self.folds):
                yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        elif self.kind == "holdout" and self.options.test_size:
            shuffled = np.random.RandomState((seed + repeat) % 2**32).permutation(rows)
            tested = math.ceil(self.options.test_size * rows)
            yield shuffled[tested:], shuffled[:tested]
        else:
            tested = len(data.test.y) if data.test and self.kind == "test-set" else 0
            yield np.arange(rows), np.arange(tested)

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

    def _note_absent_classes(self) -> None:
        data, first = self.data, self.first
        if self.kind in ("holdout", "test-set"):
            parts = {"training": data.y[first.train], "test": (data.test or data).y[first.test]}
            for part, y in parts.items():
                sizes = np.bincount(y, minlength=len(self.sizes))
                if absent := [data.schema.classes[c] for c in np.flatnonzero(sizes == 0)]:
                    which = counted(len(absent), "class")
                    self.notes.append(f"The {part} rows lack {which}: {listed(absent)}.")


def _splits_of(custom: Any, data: Dataset) -> list[tuple[Ints, Ints]]:
    takes_groups = (
        "groups" in custom.get_metadata_routing().consumes("split", ["groups"])
        if hasattr(custom, "get_metadata_routing")
        else True
    )
    try:
        pairs = list(custom.split(data.X, data.y, data.groups if takes_groups else None))
    except ValueError as error:
        raise InputError(f"{type(custom).__name__}: {error}") from None
    splits = [(np.asarray(train, np.int64), np.asarray(test, np.int64)) for train, test in pairs]
    if not splits or not all(len(rows) for split in splits for rows in split):
        raise InputError(f"{type(custom).__name__} left no rows to train or to test on")
    return splits


def _deal(y: Ints, folds: int, seed: Seed) -> NDArray[np.int32]:
    """Each row's fold. Dealing out the rows class by class keeps every fold's balance."""
    shuffled = next(permutations(len(y), seed, FOLDS))
    by_class = shuffled[np.argsort(y[shuffled].astype(np.int16), kind="stable")]
    fold_of = np.empty(len(y), dtype=np.int32)
    fold_of[by_class] = np.arange(len(y)) % folds
    return fold_of
