"""Finds the data behind a name or a path, and its test rows."""

import difflib
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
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
from bakeoff.core.numeric.orders import DATA
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.options import Options

Draw = Callable[[int], tuple[Table, Table | None]]  # from a repeat to its training and test rows


class Supply(Struct):
    """A dataset, and how to draw it again if it is generated at random."""

    data: Dataset
    options: Options
    draw: Draw | None = None

    def redrawn(self, repeat: int) -> Dataset:
        assert self.draw
        train, test = (
            table and conform(table, self.data.schema, self.options, labelled=True)
            for table in self.draw(repeat)
        )
        assert train
        return replace(self.data, X=train.X, y=train.y, test=test or self.data.test)


def open_supply(
    item: str | Table, options: Options, registry: Registry, *, need_two_classes: bool = True
) -> Supply:
    draw, is_random = _find(item, options, registry)
    table, test = draw(0)
    data = build_dataset(table, options, need_two_classes=need_two_classes)
    if options.redraw and not is_random:
        raise InputError(f"--redraw needs generated data such as linear, not {data.name}")
    if test and (options.test or options.cv or options.test_size):
        raise InputError(f"{data.name} has test rows of its own; drop --cv, --test-size or --test")
    if options.test:
        test = open_table(options.test, options, registry, data.schema)
    if test:
        data.test = conform(test, data.schema, options, labelled=True)
        data.notes += data.test.notes
    return Supply(data, options, draw if is_random else None)


def open_supplies(
    items: Sequence[str | Table], options: Options, registry: Registry
) -> list[Supply]:
    """Each under a name of its own: files that share one are called by their paths."""
    distinct = [item for at, item in enumerate(items) if item not in items[:at]]
    supplies = [open_supply(item, options, registry) for item in distinct]
    if len({supply.data.name for supply in supplies}) < len(supplies):
        for item, supply in zip(distinct, supplies, strict=True):
            supply.data.name = item if isinstance(item, str) else item.name
    return supplies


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
) -> tuple[Draw, bool]:
    """How to get the rows, and whether they are drawn at random."""
    if isinstance(data, Table):
        return lambda _: (data, None), False
    is_file = data == "-" or (os.path.exists(data) and not os.path.isdir(data))
    found = (
        None if is_file or _looks_like_path(data) else registry.find_dataset(data.partition(":")[0])
    )
    if found is None:
        if not (is_file or os.path.isdir(data)):
            raise _not_found(data, registry)
        return lambda _: (
            read_file(data, registry.formats, options, like, every_row=every_row),
            None,
        ), False
    address, function = found
    name, settings = parse_spec(data)
    arguments = bind(name, parameters_of(function, keyword_only=False), settings)
    is_random = "rng" in inspect.signature(function).parameters

    def draw(repeat: int) -> tuple[Table, Table | None]:
        rng = {"rng": np.random.default_rng((DATA, options.seed, repeat))} if is_random else {}
        return _as_tables(data, registry.ask(address, partial(function, **arguments, **rng)))

    return draw, is_random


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
