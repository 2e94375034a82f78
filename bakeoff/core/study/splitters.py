"""Which rows train and which test. Fixed once, for all learners."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from bakeoff.core.contract.errors import counted, listed
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.results.document import Protocol, ProtocolKind
from bakeoff.core.results.options import Options
from bakeoff.core.study.apart import ByBlock, ByGroup, ByTime
from bakeoff.core.study.schemes import BLOCKS, AsGiven, AtRandom, Scheme

DEFAULT_REPEATS = 3
SCHEMES: dict[str, type[Scheme]] = {
    "random": AtRandom,
    "groups": ByGroup,
    "blocks": ByBlock,
    "time": ByTime,
}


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
        test = (data.test or data).take(self.test) if len(self.test) else None
        return data.take(self.train), test


class Splitter:
    """The splits of one dataset."""

    def __init__(self, data: Dataset, options: Options, custom: Any = None) -> None:
        """`custom` is a scikit-learn splitter, which then decides alone."""
        self.data, self.options = data, options
        self.sizes = np.bincount(data.y, minlength=len(data.schema.classes))
        self.kind: ProtocolKind
        scheme: Scheme | None = None
        if custom is not None:
            self.kind, scheme = "cv", AsGiven(data, options, custom)
        elif options.train_only or data.test:
            self.kind = "train-only" if options.train_only else "test-set"
        else:
            self.kind = "holdout" if options.test_size else "cv"
            scheme = SCHEMES[data.split](data, options)
        self._scheme = scheme
        self.notes, self.folds = (scheme.notes, scheme.folds) if scheme else ([], 1)
        is_repeated = self.kind == "cv" and scheme and scheme.varies
        usual = DEFAULT_REPEATS if is_repeated else 1
        self.repeats = (options.repeats or usual) if custom is None else 1
        self.first = next(self.splits(data, 0))
        self.protocol = Protocol(
            kind=self.kind,
            description=self._description(),
            splits=self.folds * self.repeats,
            train_rows=len(self.first.train),
            test_rows=len(self.first.test),
            split=data.split if scheme else "random",
        )
        self._note_absent_classes()

    @property
    def unit(self) -> Literal["row", "group", "block"]:
        """What is independent of others of its kind."""
        if self.data.split != "blocks" and self._tested.groups is not None:
            return "group"
        return "block" if self.data.split in ("blocks", "time") else "row"

    def units(self, split: Split) -> Ints:
        """The independent unit that each of the split's test rows belongs to."""
        tested, rows = self._tested, len(split.test)
        if tested.groups is not None:
            return tested.groups[split.test]
        if self.unit == "row":
            return split.test
        places = np.arange(rows)
        if tested.time is not None:
            places = np.searchsorted(np.sort(tested.time[split.test]), tested.time[split.test])
        blocks = math.ceil(BLOCKS / self.folds)
        return split.index % self.folds * blocks + places * blocks // max(rows, 1)

    @property
    def has_one_test_set(self) -> bool:
        """Repeats over the same test rows say nothing new about other data."""
        if self._scheme:
            return self.folds == 1 and (self.repeats == 1 or not self._scheme.varies)
        return self.kind == "test-set" and not (self.options.redraw and not self.options.test)

    def splits(self, data: Dataset, repeat: int) -> Iterator[Split]:
        """One repeat's. `data` is the dataset, or that repeat's draw of it."""
        if self._scheme:
            for fold, (train, test) in enumerate(self._scheme.sides(data, repeat)):
                yield Split(repeat * self.folds + fold, repeat, train, test)
        else:
            tested = len(data.test.y) if data.test and self.kind == "test-set" else 0
            yield Split(repeat, repeat, np.arange(len(data.y)), np.arange(tested))

    @property
    def _tested(self) -> Dataset:
        return self.data.test or self.data

    def _description(self) -> str:
        data, manner = self.data, self._scheme.manner if self._scheme else ""
        text = f"{len(self.first.train):,} train, {len(self.first.test):,} test{manner}"
        if self.kind == "train-only":
            text = "all rows train, none test"
        elif isinstance(self._scheme, AsGiven):
            text = counted(self.folds, "split") + manner
        elif test := data.test:
            text += f" from {'the same source' if test.name == data.name else test.name}"
        elif self.folds > 1:
            text = f"{self.folds}-fold cross-validation{manner}"
        if self.repeats > 1:
            text += f", {self.repeats:,} repeats" + (" on new draws" if self.options.redraw else "")
        return text

    def _note_absent_classes(self) -> None:
        data, first = self.data, self.first
        if self.kind in ("holdout", "test-set"):
            parts = {"training": data.y[first.train], "test": (data.test or data).y[first.test]}
            for part, y in parts.items():
                sizes = np.bincount(y, minlength=len(self.sizes))
                if absent := [data.schema.classes[c] for c in np.flatnonzero(sizes == 0)]:
                    which = counted(len(absent), "class")
                    self.notes.append(f"The {part} rows lack {which}: {listed(absent)}.")
