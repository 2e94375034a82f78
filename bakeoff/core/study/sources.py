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
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.numeric.orders import DATA
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.options import Options

Draw = Callable[[int], tuple[Table, Table | None]]  # from a repeat to its training and test rows


class Source(Struct):
    data: Dataset
    options: Options
    test: tuple[Floats, Ints] | None = None
    test_name: str = "the same source"
    draw: Draw | None = None  # set if the data is generated at random

    def redrawn(self, repeat: int) -> "Source":
        if not (repeat and self.draw):
            return self
        table, test = self.draw(repeat)
        X, y = _labelled(table, self.data.schema, self.options, [])
        tested = _labelled(test, self.data.schema, self.options, []) if test else self.test
        return Source(replace(self.data, X=X, y=y), self.options, tested)


def open_source(
    data: str | Table, options: Options, registry: Registry, *, need_two_classes: bool = True
) -> Source:
    draw, is_random = _find(data, options, registry)
    table, test = draw(0)
    dataset = build_dataset(table, options, need_two_classes=need_two_classes)
    source = Source(dataset, options, draw=draw if is_random else None)
    if options.redraw and not is_random:
        raise InputError(f"--redraw needs generated data such as linear, not {dataset.name}")
    if test and (options.test or options.cv or options.test_size):
        raise InputError(
            f"{dataset.name} has test rows of its own; drop --cv, --test-size or --test"
        )
    if options.test:
        test = open_table(options.test, options, registry, dataset.schema)
        source.test_name = test.name
    if test:
        source.test = _labelled(test, dataset.schema, options, dataset.notes)
    return source


def open_sources(
    items: Sequence[str | Table], options: Options, registry: Registry
) -> list[Source]:
    """Each under a name of its own: files that share one are called by their paths."""
    distinct = [item for at, item in enumerate(items) if item not in items[:at]]
    sources = [open_source(item, options, registry) for item in distinct]
    if len({source.data.name for source in sources}) < len(sources):
        for item, source in zip(distinct, sources, strict=True):
            source.data.name = item if isinstance(item, str) else item.name
    return sources


def open_table(name: str, options: Options, registry: Registry, like: Schema) -> Table:
    """A second table, to be matched with the columns of a first."""
    return _find(name, options, registry, like)[0](0)[0]


def _labelled(
    table: Table, schema: Schema, options: Options, notes: list[str]
) -> tuple[Floats, Ints]:
    data = conform(table, schema, options, labelled=True)
    notes += data.notes
    return data.X, data.y


def _find(
    data: str | Table, options: Options, registry: Registry, like: Schema | None = None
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
        return lambda _: (read_file(data, registry.formats, options, like), None), False
    origin, function = found
    name, settings = parse_spec(data)
    arguments = bind(name, parameters_of(function, keyword_only=False), settings)
    is_random = "rng" in inspect.signature(function).parameters

    def draw(repeat: int) -> tuple[Table, Table | None]:
        rng = {"rng": np.random.default_rng((DATA, options.seed, repeat))} if is_random else {}
        return _as_tables(data, registry.ask(origin, partial(function, **arguments, **rng)))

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
