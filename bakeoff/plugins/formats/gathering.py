"""Joins the blocks of a large file into columns, without keeping numbers as text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import MAX_CELLS, check_size
from bakeoff.core.data.numerals import PLAIN, evident_mark, is_ambiguous
from bakeoff.core.data.source import Source
from bakeoff.core.data.spellings import MISSING_AMONG_NUMBERS, missing_among
from bakeoff.core.data.table import Column, Texts, as_texts
from bakeoff.core.numeric.arrays import Array, Floats, Ints, Lines
from bakeoff.plugins.formats.dialect import Dialect
from bakeoff.plugins.formats.rows import Row

ROOM = 1.1  # for rows, over the number that the file so far suggests


@dataclass(frozen=True)
class Plan:
    """Which columns are plain numbers, judging by the first rows."""

    width: int
    numeric: list[int]
    text: list[int]
    mark: str
    evident_mark: str | None
    missing: tuple[str, ...]

    def parse(self, cells: Sequence[str]) -> tuple[Floats, dict[int, str]]:
        """Cells of numeric columns as numbers, and by position those that are not even missing."""
        is_plain = PLAIN[self.mark].fullmatch
        numbers = np.array([float(c.replace(",", ".")) if is_plain(c) else np.nan for c in cells])
        others = {at: cells[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()}
        missing = missing_among(others.values(), self.missing)
        return numbers, {at: cell for at, cell in others.items() if cell not in missing}


@dataclass(frozen=True)
class Block:
    numbers: Floats  # a row for each numeric column
    texts: list[Texts]
    lines: Ints  # each row's line, from 0
    line_count: int


def plan_columns(source: Source, dialect: Dialect, rows: list[Row], width: int) -> Plan:
    words = source.options.missing or MISSING_AMONG_NUMBERS
    columns = [set(cells) for cells in zip(*(row.cells for row in rows), strict=True)]
    evident = source.options.decimal or evident_mark(cell for row in rows for cell in row.cells)
    mark = evident or ("," if dialect.separator == ";" else ".")
    if mark == dialect.separator:
        mark = "."
    trusted = mark == evident or (mark == "." and not evident)

    def is_plain(cells: set[str]) -> bool:
        numbers = set(filter(PLAIN[mark].fullmatch, cells))
        if not numbers or missing_among(cells - numbers, words) != cells - numbers:
            return False
        return trusted or not any(map(is_ambiguous, numbers))

    plain = [is_plain(cells) for cells in columns] or [False] * width
    return Plan(
        width,
        numeric=[at for at in range(width) if plain[at]],
        text=[at for at in range(width) if not plain[at]],
        mark=mark,
        evident_mark=evident,
        missing=words,
    )


class Gathering:
    def __init__(self, source: Source, plan: Plan, first_line: int) -> None:
        self.source = source
        self.plan = plan
        self._count = 0
        self._numbers = np.empty((len(plan.numeric), 0))
        self._codes = np.empty((len(plan.text), 0), np.int64)
        self._lines = np.empty(0, np.int32)  # enough for a file within the limit
        self._unbroken = range(first_line, first_line)  # lines up to the first one skipped
        self._spellings: list[dict[str, int]] = [{} for _ in plan.text]
        # Cells of numeric columns that turn out not to be plain numbers, by row.
        self._strays: list[dict[int, str]] = [{} for _ in plan.numeric]

    def add_block(self, block: Block, first_line: int, share: float) -> None:
        """`share` is how much of the file has been read with this block."""
        self._add(block.numbers, block.texts, first_line + block.lines, share)

    def add_rows(self, rows: list[Row], share: float) -> None:
        if not rows:
            return
        columns = list(zip(*(row.cells for row in rows), strict=True))
        numbers = np.empty((len(self.plan.numeric), len(rows)))
        for place, at in enumerate(self.plan.numeric):
            numbers[place], strays = self.plan.parse(columns[at])
            self._strays[place].update({self._count + row: cell for row, cell in strays.items()})
        texts = [Texts.of(columns[at]) for at in self.plan.text]
        self._add(numbers, texts, np.array([row.line for row in rows]), share)

    def finish(self) -> tuple[list[Column], Lines]:
        """The columns, and each row's line."""
        if not self._count:
            raise InputError(f"{self.source.name} has a header but no rows of data")
        plan, used = self.plan, slice(self._count)
        columns: dict[int, Column] = {}
        for at, numbers, strays in zip(
            plan.numeric, self._numbers[:, used], self._strays, strict=True
        ):
            columns[at] = _with_cells(as_texts(numbers, plan.mark), strays) if strays else numbers
        for at, spellings, codes in zip(
            plan.text, self._spellings, self._codes[:, used], strict=True
        ):
            columns[at] = Texts(list(spellings), codes)
        return [columns[at] for at in range(plan.width)], self._all_lines()

    def _all_lines(self) -> Lines:
        top = self._unbroken
        if len(top) == self._count:
            return top
        self._lines[: len(top)] = np.arange(top.start, top.stop, dtype=np.int32)
        return self._lines[: self._count]

    def _add(self, numbers: Floats, texts: list[Texts], lines: Ints, share: float) -> None:
        start, end = self._count, self._count + len(lines)
        check_size(self.source.name, end, self.plan.width)
        if end > len(self._lines):
            # Room that is never written to costs next to no memory.
            self._make_room(min(int(ROOM * end / share), MAX_CELLS // self.plan.width))
        self._numbers[:, start:end] = numbers
        unbroken = range(self._unbroken.start, self._unbroken.start + end)
        if len(lines) and lines[-1] == unbroken[-1]:
            self._unbroken = unbroken
        else:
            self._lines[start:end] = lines
        for codes, seen, part in zip(self._codes, self._spellings, texts, strict=True):
            known = [seen.setdefault(spelling, len(seen)) for spelling in part.spellings]
            codes[start:end] = np.array(known)[part.codes]
        self._count = end

    def _make_room(self, rows: int) -> None:
        def longer(array: Array) -> Array:
            room: Array = np.empty_like(array, shape=(*array.shape[:-1], rows), order="C")
            room[..., : self._count] = array[..., : self._count]
            return room

        self._numbers, self._codes = longer(self._numbers), longer(self._codes)
        self._lines = longer(self._lines)


def _with_cells(texts: Texts, cells: dict[int, str]) -> Texts:
    extra = Texts.of(cells.values())
    texts.codes[list(cells)] = len(texts.spellings) + extra.codes
    return Texts(texts.spellings + extra.spellings, texts.codes)
