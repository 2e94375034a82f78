"""Turns the label column into classes, as --classes and --positive ask."""

from dataclasses import dataclass

import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed, unknown
from bakeoff.core.data.limits import MAX_CLASSES
from bakeoff.core.data.numerals import number_name, parse_number
from bakeoff.core.data.spellings import Lookup
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import Values, stretches
from bakeoff.core.numeric.arrays import Bools, Ints
from bakeoff.core.results.options import Options

LEFT_OUT = -1


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    merged: tuple[str, ...]
    omitted: tuple[str, ...]
    y: Ints  # for every row of the table; LEFT_OUT where the row is not used


def choose_classes(table: Table, label: Values, options: Options) -> Classes:
    found = list(label.category_names)
    if not found:
        raise InputError(f"{table.name}: the label column '{label.name}' is empty")
    wanted = {_find_class(name, found) for name in options.classes} or set(found)
    kept = [name for name in found if name in wanted]
    names, merged = kept, []
    if options.positive is not None:
        positive = _find_class(options.positive, kept)
        others = [name for name in kept if name != positive]
        merged = others if len(others) > 1 else []
        names = [f"not {positive}", positive] if merged else [*others, positive]
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"{table.name}: '{label.name}' has {len(names):,} classes, and the limit is "
            f"{MAX_CLASSES:,}; choose some with --classes, or another label with --target"
        )
    numbers = class_numbers(tuple(names), tuple(merged))
    lookup = np.array([*(numbers.get(name, LEFT_OUT) for name in found), LEFT_OUT])
    y = np.empty(len(label.data), np.int64)
    for block in stretches(label.data):
        y[block] = lookup[np.searchsorted(label.distinct, label.data[block])]  # a gap sorts last
    omitted = tuple(name for name in found if name not in wanted)
    return Classes(tuple(names), tuple(merged), omitted, y)


def class_numbers(names: tuple[str, ...], merged: tuple[str, ...]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)} | dict.fromkeys(merged, 0)


def dropped_row_notes(
    table: Table, y: Ints, unlabelled: Bools, omitted: tuple[str, ...]
) -> list[str]:
    notes = []
    if len(rows := np.flatnonzero(unlabelled)):
        notes.append(f"Dropped {counted(len(rows), 'row')} with no label: {table.place(rows)}.")
    if others := int(np.count_nonzero(y == LEFT_OUT)) - len(rows):
        notes.append(f"Left out {counted(others, 'row')} of other classes: {listed(omitted)}.")
    return notes


def _find_class(name: str, classes: list[str]) -> str:
    numeral = parse_number(name.strip(), ".")
    spelling = number_name(numeral.value) if numeral and not numeral.unit else name.strip()
    if (position := Lookup(classes).find(name, name.strip(), spelling)) is None:
        raise unknown("class", name, classes)
    return classes[position]
