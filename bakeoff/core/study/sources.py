"""Finds the data behind a name or a path, and its test rows."""

import difflib
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.contract.parameters import bind, parameters_of, parse_spec
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.reading import read_file
from bakeoff.core.data.table import Table
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import DATA
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.options import Options

CELLS_KEPT = 10_000_000  # of datasets that wait for their turn

Draw = Callable[[int], tuple[Table, Table | None]]  # from a repeat to its training and test rows


class Supply(Struct):
    """A dataset, and how to draw it again if it is generated at random."""

    data: Dataset
    options: Options
    own: bool  # a user's data, not bundled or generated
    draw: Draw | None = None

    def redrawn(self, repeat: int) -> Dataset:
        assert self.draw
        train, test = (
            table and conform(table, self.data.schema, self.options, labelled=True, redrawn=True)
            for table in self.draw(repeat)
        )
        assert train
        return replace(self.data, X=train.X, y=train.y, test=test or self.data.test)


class Supplies:
    """A command's datasets, each read when its turn comes."""

    def __init__(
        self,
        items: Sequence[str | Table],
        options: Options,
        registry: Registry,
        test: Table | None = None,
        groups: Any = None,
    ) -> None:
        """`test` and `groups` are a Python caller's."""
        self.options, self.registry, self.test, self.groups = options, registry, test, groups
        distinct = [item for at, item in enumerate(items) if item not in items[:at]]
        self._items = {_short_name(item): item for item in distinct}
        if len(self._items) < len(distinct):  # files that share a name are called by their paths
            self._items = {str(item): item for item in distinct}
        self.names = list(self._items)
        self._read: dict[str, Supply] = {}

    def __len__(self) -> int:
        return len(self.names)

    def any(self, holds: Callable[[Dataset], bool]) -> bool:
        """Whether it holds for one of them. Small ones, and the last, need not be read again."""
        cells = 0
        for name, item in self._items.items():
            try:
                supply = self.take(name)
            except InputError:
                if len(self) == 1 or item == "-":
                    raise
                continue
            found, cells = holds(supply.data), cells + supply.data.X.size
            if cells < CELLS_KEPT or len(self) == 1 or not os.path.isfile(str(item)):
                self._read[name] = supply
            if found:
                return True
        return False

    def take(self, name: str, *, need_two_classes: bool = True) -> Supply:
        if name in self._read:
            return self._read.pop(name)
        options = self.options
        draw, is_random, own = _find(self._items[name], options, self.registry)
        table, test = draw(0)
        data = build_dataset(table, options, need_two_classes=need_two_classes)
        if options.redraw and not is_random:
            raise InputError(f"--redraw needs generated data such as linear, not {name}")
        given = options.test or self.test
        if (test and given) or ((test or self.test) and (options.cv or options.test_size)):
            raise InputError(f"{name} has test rows of its own; drop --cv, --test-size or --test")
        if isinstance(given, str):
            given = open_table(given, options, self.registry, data.schema)
        if test := test or given:
            data.test = conform(test, data.schema, options, labelled=True)
            data.notes += data.test.notes
            data.test.name = name if test.name == table.name and not given else test.name
        if self.groups is not None:
            data.groups = _numbered(self.groups, len(table), data)
        data.name = name
        return Supply(data, options, own, draw if is_random else None)


def _short_name(item: str | Table) -> str:
    if isinstance(item, Table):
        return item.name
    return "stdin" if item == "-" else Path(item).name or item


def _numbered(groups: Any, rows: int, data: Dataset) -> Ints:
    values = np.asarray(groups)
    if values.shape != (rows,):
        raise InputError(f"groups needs a value for each of the {rows:,} rows, not {values.shape}")
    kept = values if data.rows is None else values[data.rows]
    return np.unique(kept.astype(str) if kept.dtype == object else kept, return_inverse=True)[1]


def open_table(
    name: str, options: Options, registry: Registry, like: Schema, *, every_row: bool = False
) -> Table:
    """A second table, to be matched with the columns of a first."""
    return _find(name, options, registry, like, every_row)[0](0)[0]


def _find(
    data: str | Table,
    options: Options,
    registry: Registry,
    like: Schema | None = None,
    every_row: bool = False,
) -> tuple[Draw, bool, bool]:
    """How to get the rows, whether they are drawn at random, and whether they are a user's own."""
    if isinstance(data, Table):
        return lambda _: (data, None), False, True
    is_file = data == "-" or (os.path.exists(data) and not os.path.isdir(data))
    found = (
        None if is_file or _looks_like_path(data) else registry.find_dataset(data.partition(":")[0])
    )
    if found is None:
        if not (is_file or os.path.isdir(data)):
            raise _not_found(data, registry)
        return (
            lambda _: (
                read_file(data, registry.formats, options, like, every_row=every_row),
                None,
            ),
            False,
            True,
        )
    address, function = found
    name, settings = parse_spec(data)
    arguments = bind(name, parameters_of(function, keyword_only=False), settings)
    is_random = "rng" in inspect.signature(function).parameters

    def draw(repeat: int) -> tuple[Table, Table | None]:
        rng = {"rng": np.random.default_rng((DATA, options.seed, repeat))} if is_random else {}
        return _as_tables(data, registry.ask(address, partial(function, **arguments, **rng)))

    return draw, is_random, not is_random and address.kind != "built-in"


def _as_tables(name: str, made: Any) -> tuple[Table, Table | None]:
    if isinstance(made, Table):
        return made, None
    if not isinstance(made, tuple):
        return table_from(name, made), None
    if len(made) not in (2, 4):
        raise InputError(f"the dataset {name} must return (X, y) or (X, y, X_test, y_test)")
    return table_from(name, *made[:2]), table_from(name, *made[2:]) if made[2:] else None


def _looks_like_path(data: str) -> bool:
    return re.fullmatch(r"[\w-]+(:.*=.*|:\w*)?", data) is None


def _not_found(data: str, registry: Registry) -> InputError:
    folder, name = os.path.split(data)
    if not _looks_like_path(data):
        known = [name for contents in registry.contents.values() for name in contents.datasets]
        return unknown("file or dataset", data.partition(":")[0], known)
    neighbours = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    nearest = difflib.get_close_matches(name, neighbours, n=1, cutoff=0.8)
    return InputError(f"no such file: {data}" + "".join(f"; did you mean '{n}'?" for n in nearest))
