"""Decides, from the first rows of a large file, which columns need not be kept as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bakeoff.core.data.label import LIKELY_NAMES, SURE_NAMES
from bakeoff.core.data.numerals import PLAIN, evident_mark
from bakeoff.core.data.source import Source
from bakeoff.core.data.spellings import MISSING_AMONG_NUMBERS, folded, missing_among
from bakeoff.core.numeric.arrays import Floats
from bakeoff.plugins.formats.rows import Row

FEW_VALUES = 100
FEW_COLUMNS = 10
WHOLE = re.compile(r"[+-]?[0-9]+")
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")  # a float would lose some of its digits


@dataclass(frozen=True)
class ColumnKinds:
    numeric: list[int]
    text: list[int]
    repeating: list[int]  # columns of text that have few values
    mark: str | None  # None if either mark may separate thousands: only whole numbers are plain
    evident_mark: str | None
    missing: tuple[str, ...]
    missing_seen: set[str]  # the spellings of those that the numeric columns have

    @property
    def width(self) -> int:
        return len(self.numeric) + len(self.text)

    def parse(self, cells: Sequence[str]) -> tuple[Floats, dict[int, str]]:
        """Cells of numeric columns as numbers, and by position those that are not even missing."""
        is_plain = PLAIN.get(self.mark or "", WHOLE).fullmatch
        numbers = np.array([float(c.replace(",", ".")) if is_plain(c) else np.nan for c in cells])
        others = {at: cells[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()}
        missing = missing_among(others.values(), self.missing)
        return numbers, {at: cell for at, cell in others.items() if cell not in missing}


def find_kinds(source: Source, separator: str, names: list[str], rows: list[Row]) -> ColumnKinds:
    words = source.options.missing or MISSING_AMONG_NUMBERS
    evident = source.options.decimal or evident_mark(cell for row in rows for cell in row.cells)
    features = source.like.features if source.like else ()
    is_doubtful = separator == ";" or any(feature.decimal == "," for feature in features)
    mark = evident or (None if is_doubtful else ".")
    if mark == separator:
        mark = None

    def is_plain(cells: set[str]) -> bool:
        numbers = cells - missing_among(cells, words)
        is_number = PLAIN.get(mark or "", WHOLE).fullmatch
        return bool(numbers) and all(is_number(n) and not CODE.fullmatch(n) for n in numbers)

    columns = [set(cells) for cells in zip(*(row.cells for row in rows), strict=True)]
    few = min(FEW_VALUES, max(1, len(rows) // 2))
    repeating = {at for at, cells in enumerate(columns) if len(cells) <= few}
    plain = {at for at, cells in enumerate(columns) if is_plain(cells)}
    plain -= _possible_classes(source, names, plain & repeating)
    text = [at for at in range(len(names)) if at not in plain]
    seen = missing_among(set().union(*(columns[at] for at in plain)), words)
    return ColumnKinds(sorted(plain), text, sorted(repeating - plain), mark, evident, words, seen)


def _possible_classes(source: Source, names: list[str], repeating: set[int]) -> set[int]:
    """Columns of numbers whose spelling may matter, as it does to the classes 1.1 and 1.10."""
    options, like = source.options, source.like
    given = [options.target or "", options.groups or "", *options.categorical]
    if like:
        given += [like.target, *(f.name for f in like.features if f.categories is not None)]
    wanted = {folded(name.replace("_", " ")).removeprefix("column ") for name in given if name}
    plain_names = [folded(name.replace("_", " ")) for name in names]
    named = {at for at, name in enumerate(plain_names) if wanted & {name, str(at + 1)}}
    if len(repeating) <= FEW_COLUMNS:
        return named | repeating
    return named | {
        at
        for at in repeating
        if at in (0, len(names) - 1)
        or any(label.fullmatch(plain_names[at]) for label in (SURE_NAMES, LIKELY_NAMES))
    }
