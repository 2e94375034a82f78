"""Joins the blocks of a large file into columns, without keeping numbers as text."""

from dataclasses import dataclass

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import MAX_CELLS, check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Column, Texts, as_texts
from bakeoff.core.numeric.arrays import Array, Floats, Ints, Lines
from bakeoff.plugins.formats.kinds import ColumnKinds
from bakeoff.plugins.formats.rows import Row

ROOM = 1.1  # for rows, over the number that the file so far suggests


@dataclass(frozen=True)
class Block:
    numbers: Floats  # a row for each numeric column
    texts: list[Texts]
    lines: Ints  # each row's line, from 0
    line_count: int


class Gathering:
    def __init__(self, source: Source, kinds: ColumnKinds, first_line: int) -> None:
        self.source = source
        self.kinds = kinds
        self._count = 0
        self._numbers = np.empty((len(kinds.numeric), 0))
        self._codes = np.empty((len(kinds.text), 0), np.int64)
        self._lines = np.empty(0, np.int32)  # enough for a file within the limit
        self._unbroken = range(first_line, first_line)  # lines up to the first one skipped
        self._spellings: list[dict[str, int]] = [{} for _ in kinds.text]
        # Cells of numeric columns that turn out not to be plain numbers, by row.
        self._strays: list[dict[int, str]] = [{} for _ in kinds.numeric]

    def add_block(self, block: Block, first_line: int, share: float) -> None:
        """`share` is how much of the file has been read with this block."""
        self._add(block.numbers, block.texts, first_line + block.lines, share)

    def add_rows(self, rows: list[Row], share: float) -> None:
        if not rows:
            return
        columns = list(zip(*(row.cells for row in rows), strict=True))
        numbers = np.empty((len(self.kinds.numeric), len(rows)))
        for place, at in enumerate(self.kinds.numeric):
            numbers[place], strays = self.kinds.parse(columns[at])
            self._strays[place].update({self._count + row: cell for row, cell in strays.items()})
        texts = [Texts.of(columns[at]) for at in self.kinds.text]
        self._add(numbers, texts, np.array([row.line for row in rows]), share)

    def finish(self) -> tuple[list[Column], Lines]:
        """The columns, and each row's line."""
        if not self._count:
            raise InputError(f"{self.source.name} has a header but no rows of data")
        kinds, used = self.kinds, slice(self._count)
        columns: dict[int, Column] = {}
        for at, numbers, strays in zip(
            kinds.numeric, self._numbers[:, used], self._strays, strict=True
        ):
            mark = kinds.mark or "."
            columns[at] = _with_cells(as_texts(numbers, mark), strays) if strays else numbers
        for at, spellings, codes in zip(
            kinds.text, self._spellings, self._codes[:, used], strict=True
        ):
            columns[at] = Texts(list(spellings), codes)
        return [columns[at] for at in range(kinds.width)], self._all_lines()

    def _all_lines(self) -> Lines:
        top = self._unbroken
        if len(top) == self._count:
            return top
        self._lines[: len(top)] = np.arange(top.start, top.stop, dtype=np.int32)
        return self._lines[: self._count]

    def _add(self, numbers: Floats, texts: list[Texts], lines: Ints, share: float) -> None:
        start, end = self._count, self._count + len(lines)
        check_size(self.source.name, end, self.kinds.width)
        if end > len(self._lines):
            # Room that is never written to costs next to no memory.
            self._make_room(min(int(ROOM * end / share), MAX_CELLS // self.kinds.width))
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
