"""Large delimited files: pandas parses blocks of regular lines, and the csv module the rest."""

import io
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bakeoff.core.tables import Table
from bakeoff.core.tables.table import Texts
from bakeoff.plugins.datasets.files.dialect import BLANKS, Dialect
from bakeoff.plugins.datasets.files.gathering import Block, Gathering, Plan, plan_columns
from bakeoff.plugins.datasets.files.grid import Grid
from bakeoff.plugins.datasets.files.source import HEAD_BYTES, Source

BLOCK_BYTES = 2**22
THREADS = min(4, os.cpu_count() or 1)
QUOTED_LINES = 1_000


def read_large(source: Source, dialect: Dialect, reading: str) -> Table:
    head, *spans = _spans(source, dialect)
    lines = source.lines(*head)
    top = dialect.rows(source, lines)
    grid = Grid(source, top)
    rows = grid.data_rows(top, at_end=not spans)
    plan = plan_columns(source, dialect, rows, grid.layout.width)
    gathering = Gathering(source, plan)
    gathering.add_rows(rows)
    next_line = len(lines) + 1

    header = grid.layout.header
    parser = _Parser(source, dialect, plan, max(header.cells, key=len) if header else None)
    with ThreadPoolExecutor(THREADS) as pool:
        # The last span may hold totals and remarks, so pandas never sees it.
        blocks = pool.map(parser.parse, spans[:-1])
        try:
            for span in spans:
                if block := next(blocks, None):
                    gathering.add_block(block, next_line)
                    next_line += block.rows
                else:
                    lines = source.lines(*span)
                    rows = dialect.rows(source, lines, next_line)
                    gathering.add_rows(grid.data_rows(rows, at_end=span == spans[-1]))
                    next_line += len(lines)
        finally:
            pool.shutdown(cancel_futures=True)
    table = grid.table(*gathering.finish(), reading)
    table.decimal = plan.evident_mark
    return table


def _spans(source: Source, dialect: Dialect) -> Iterator[tuple[int, int]]:
    """Cut the file between records: a short head, long blocks, and a short tail."""
    data, quote = source.data, dialect.quote.encode()
    tail = len(data) - HEAD_BYTES
    start, target = 0, source.head_end - 1
    while start < len(data):
        end = source.line_end(target)
        if data.find(quote, start, end) >= 0 and data.count(quote, start, end) % 2:
            end = _end_of_quote(source, quote, end)
        yield start, end
        start = end
        target = min(start + BLOCK_BYTES, tail) if start < tail else len(data)


def _end_of_quote(source: Source, quote: bytes, start: int) -> int:
    end = start
    for _ in range(QUOTED_LINES):
        previous, end = end, source.line_end(end)
        if source.data.count(quote, previous, end) % 2:
            return end
    return start  # it was a lone quote inside a cell, as in 5'11"


@dataclass(frozen=True)
class _Parser:
    source: Source
    dialect: Dialect
    plan: Plan
    header_word: str | None

    def parse(self, span: tuple[int, int]) -> Block | None:
        """None unless every line is one whole row of data, since pandas would not say."""
        data, plan = self.source.data[slice(*span)], self.plan
        # Words for "missing" are left alone in text columns, where NA may be a category.
        missing: Any = dict.fromkeys(plan.numeric, plan.missing) if plan.text else plan.missing
        try:
            frame = pd.read_csv(
                io.BytesIO(data),
                sep=r"\s+" if self.dialect.separator == BLANKS else self.dialect.separator,
                quotechar=self.dialect.quote,
                decimal=plan.mark,
                header=None,
                engine="c",
                dtype=dict.fromkeys(plan.text, "category") or None,
                na_values=missing,
                keep_default_na=False,
                skipinitialspace=b" " in data,
                skip_blank_lines=False,
                low_memory=False,
            )
        except ValueError:
            return None
        octets = np.frombuffer(data, np.uint8)
        if frame.shape != (int(np.count_nonzero(octets == ord("\n"))), plan.width):
            return None
        numbers = frame.drop(columns=plan.text)
        if any(dtype.kind not in "iuf" for dtype in numbers.dtypes):
            return None
        texts = [_texts(frame[at]) for at in plan.text]
        block = Block(numbers.to_numpy(dtype=np.float64).T, texts)
        return block if self._is_regular(block, data) else None

    def _is_regular(self, block: Block, data: bytes) -> bool:
        plan = self.plan
        # Comments, titles and repeated headers that reach no numeric column parse as text.
        for at, texts in zip(plan.text, block.texts, strict=True):
            if self.header_word in texts.spellings:
                return False
            if at == 0 and any(s.startswith(("#", "%", "//", "\ufeff")) for s in texts.spellings):
                return False
        # pandas pads a short row, which always leaves its last cell empty.
        if plan.width - 1 in plan.text:
            last = block.texts[-1]
            padded = np.array([not spelling for spelling in last.spellings])[last.codes]
        else:
            padded = np.isnan(block.numbers[-1])
        if not padded.any():
            return True
        if np.isnan(block.numbers[:, padded]).all(axis=0).any():
            return False  # an empty row or a title
        return self._count_cells(data, block.rows) == block.rows * plan.width

    def _count_cells(self, data: bytes, rows: int) -> int:
        octets = np.frombuffer(data, np.uint8)
        if self.dialect.separator == BLANKS:
            blank = octets <= ord(" ")
            cuts, rows = blank[1:] & ~blank[:-1], 0
        else:
            cuts = octets == ord(self.dialect.separator)
        if self.dialect.quote.encode() in data:
            quoted = np.logical_xor.accumulate(octets == ord(self.dialect.quote))
            cuts &= ~quoted[: len(cuts)]
        return rows + int(np.count_nonzero(cuts))


def _texts(column: "pd.Series[str]") -> Texts:
    spellings = [spelling.strip() for spelling in column.cat.categories.tolist()]
    codes = column.cat.codes.to_numpy(dtype=np.int64)
    return Texts([*spellings, ""], np.where(codes < 0, len(spellings), codes))
