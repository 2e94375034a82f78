"""Joins the blocks of a large file into columns, without keeping numbers as text."""

from dataclasses import dataclass

import numpy as np

from bakeoff.core.arrays import Floats, Ints
from bakeoff.core.errors import InputError
from bakeoff.core.tables.limits import MAX_CELLS, check_size
from bakeoff.core.tables.numerals import PLAIN, evident_mark, is_ambiguous
from bakeoff.core.tables.spellings import MISSING_AMONG_NUMBERS, missing_among
from bakeoff.core.tables.table import Column, Texts, as_texts
from bakeoff.plugins.datasets.files.dialect import Dialect
from bakeoff.plugins.datasets.files.rows import Row
from bakeoff.plugins.datasets.files.source import CHUNK_BYTES, Source


@dataclass(frozen=True)
class Plan:
    """Which columns are plain numbers, judging by the first rows."""

    width: int
    numeric: list[int]
    text: list[int]
    mark: str
    evident_mark: str | None
    missing: list[str]


@dataclass(frozen=True)
class Block:
    numbers: Floats  # a row for each numeric column
    texts: list[Texts]

    @property
    def rows(self) -> int:
        return int(self.numbers.shape[1])


def plan_columns(source: Source, dialect: Dialect, rows: list[Row], width: int) -> Plan:
    words = source.options.missing or MISSING_AMONG_NUMBERS
    columns = [{row.cells[at] for row in rows} for at in range(width)]
    evident = source.options.decimal or evident_mark(cell for row in rows for cell in row.cells)
    mark = evident or ("," if dialect.separator == ";" else ".")
    if mark == dialect.separator:
        mark = "."
    trusted = mark == evident or (mark == "." and not evident)

    def is_plain(cells: set[str]) -> bool:
        numbers = cells - missing_among(cells, words)
        if not numbers or not all(PLAIN[mark].fullmatch(cell) for cell in numbers):
            return False
        return trusted or not any(map(is_ambiguous, numbers))

    plain = [is_plain(cells) for cells in columns]
    spellings = {spell(word) for word in ("", *words) for spell in (str, str.lower, str.upper)}
    return Plan(
        width,
        numeric=[at for at in range(width) if plain[at]],
        text=[at for at in range(width) if not plain[at]],
        mark=mark,
        evident_mark=evident,
        missing=sorted(spellings),
    )


class Gathering:
    def __init__(self, source: Source, plan: Plan) -> None:
        self.source = source
        self.plan = plan
        self._count = 0
        self._lines: list[Ints] = []
        rows = min(_most_rows(source.data), MAX_CELLS // plan.width)
        self._numbers = np.empty((len(plan.numeric), rows))
        # Cells of numeric columns that turn out not to be plain numbers, by row.
        self._odd_cells: list[dict[int, str]] = [{} for _ in plan.numeric]
        self._texts: list[list[Texts]] = [[] for _ in plan.text]

    def add_block(self, block: Block, first_line: int) -> None:
        self._add(block, np.arange(first_line, first_line + block.rows))

    def add_rows(self, rows: list[Row]) -> None:
        if not rows:
            return
        columns = list(zip(*(row.cells for row in rows), strict=True))
        numbers = [
            self._parse(columns[at], odd)
            for at, odd in zip(self.plan.numeric, self._odd_cells, strict=True)
        ]
        texts = [Texts.of(columns[at]) for at in self.plan.text]
        block = Block(np.reshape(numbers, (len(numbers), len(rows))), texts)
        self._add(block, np.array([row.line for row in rows]))

    def finish(self) -> tuple[list[Column], Ints]:
        """The columns, and each row's line."""
        if not self._count:
            raise InputError(f"{self.source.name} has a header but no rows of data")
        columns: dict[int, Column] = {}
        for at, numbers, odd in zip(self.plan.numeric, self._numbers, self._odd_cells, strict=True):
            column = numbers[: self._count]
            columns[at] = _with_cells(as_texts(column, self.plan.mark), odd) if odd else column
        for at, parts in zip(self.plan.text, self._texts, strict=True):
            columns[at] = _joined(parts)
        return [columns[at] for at in range(self.plan.width)], np.concatenate(self._lines)

    def _add(self, block: Block, lines: Ints) -> None:
        start, self._count = self._count, self._count + block.rows
        check_size(self.source.name, self._count, self.plan.width)
        self._numbers[:, start : self._count] = block.numbers
        for parts, texts in zip(self._texts, block.texts, strict=True):
            parts.append(texts)
        self._lines.append(lines)

    def _parse(self, cells: tuple[str, ...], odd: dict[int, str]) -> Floats:
        is_plain = PLAIN[self.plan.mark].fullmatch
        numbers = np.array([float(c.replace(",", ".")) if is_plain(c) else np.nan for c in cells])
        others = {row: cells[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()}
        missing = missing_among(others.values(), self.plan.missing)
        odd.update({self._count + row: cell for row, cell in others.items() if cell not in missing})
        return numbers


def _most_rows(data: bytes) -> int:
    """An upper bound: room that is never written to costs no memory."""
    octets = np.frombuffer(data, np.uint8)
    chunks = np.array_split(octets, len(data) // CHUNK_BYTES + 1)
    ends = [end for end in b"\n\r" if end in data]
    return 1 + sum(int(np.count_nonzero(chunk == end)) for chunk in chunks for end in ends)


def _with_cells(texts: Texts, cells: dict[int, str]) -> Texts:
    extra = Texts.of(cells.values())
    texts.codes[list(cells)] = len(texts.spellings) + extra.codes
    return Texts(texts.spellings + extra.spellings, texts.codes)


def _joined(parts: list[Texts]) -> Texts:
    seen: dict[str, int] = {}
    codes = [
        np.array([seen.setdefault(spelling, len(seen)) for spelling in part.spellings])[part.codes]
        for part in parts
    ]
    return Texts(list(seen), np.concatenate(codes))
