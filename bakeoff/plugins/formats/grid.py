"""Collects the rows of data below a header, and accounts for every row that it skips."""

import re
from collections import defaultdict

import numpy as np

from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Column, Table, Texts, is_empty, places
from bakeoff.core.numeric.arrays import Lines
from bakeoff.plugins.formats.layout import SAMPLE_ROWS, find_layout
from bakeoff.plugins.formats.rows import Row, is_total, is_word

FOOTER_ROWS = 4
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:[.,](?![0-9]{3}$)[0-9]+)?")  # under either mark


class Grid:
    def __init__(self, source: Source, top: list[Row], line_word: str = "line") -> None:
        self.source = source
        self.line_word = line_word
        self.layout = find_layout(source, top)
        self._skipped: defaultdict[str, set[int]] = defaultdict(set)
        self._blank: set[int] = set()  # the lines of rows that only keep their place
        self._empty: set[int] = set()  # of those, the lines with nothing on them
        self._worded: set[int] | None = None
        for row in self.layout.skipped:
            if not row.filled[0].lower().startswith("sep="):
                self._skipped["above the data"].add(row.line)

    def data_rows(self, rows: list[Row], *, at_end: bool) -> list[Row]:
        """The rows that hold data, each of the table's width."""
        rows = [row for row in rows if row.line >= self.layout.first_line]
        filled = [row for row in rows if any(row.cells)]
        totals = _totals(filled) if at_end else []
        kept = []
        for row in filled:
            if reason := "a summary" if row in totals else self._reason_to_skip(row):
                self._skipped[reason].add(row.line)
            elif len(row.cells) == self.layout.width:
                kept.append(row)
            else:
                kept.append(self._fitted(row))
        return self._with_blanks(rows, kept) if self.source.every_row else kept

    def table_of(self, rows: list[Row], reading: str) -> Table:
        rows = self.data_rows(rows, at_end=True)
        if not rows:
            raise InputError(f"{self.source.name} has a header but no rows of data")
        check_size(self.source.name, len(rows), self.layout.width)
        columns = [Texts.of(cells) for cells in zip(*(row.cells for row in rows), strict=True)]
        return self.table(list(columns), np.array([row.line for row in rows]), reading)

    def table(self, columns: list[Column], lines: Lines, reading: str) -> Table:
        layout, like = self.layout, self.source.like
        # Trailing separators leave empty columns, but in a second file they may be missing values.
        needed = like.width if like and layout.header is None else 1
        while (
            len(columns) > needed and not layout.names[len(columns) - 1] and is_empty(columns[-1])
        ):
            columns.pop()
        count = len(lines)
        while count and lines[count - 1] in self._empty:
            count -= 1
        if count < len(lines):
            columns, lines = [column[:count] for column in columns], lines[:count]
        blank = np.flatnonzero(np.isin(lines, list(self._blank))).tolist() if self._blank else []
        return Table(
            self.source.name,
            layout.names[: len(columns)],
            columns,
            f"{reading}, {'with a' if layout.header else 'no'} header",
            named=layout.header is not None,
            label=layout.label,
            lines=lines,
            line_word=self.line_word,
            blank=blank,
            notes=[
                f"Skipped {places(self.line_word, sorted(rows))} of {self.source.name}: {reason}."
                for reason, rows in self._skipped.items()
            ],
        )

    def _with_blanks(self, rows: list[Row], data: list[Row]) -> list[Row]:
        """Each of `rows`; those that are not `data` lose the words that stand among numbers."""
        width, by_line = self.layout.width, {row.line: row for row in data}
        if self._worded is None:
            columns = zip(*(row.cells for row in data[:SAMPLE_ROWS]), strict=True)
            self._worded = {at for at, cells in enumerate(columns) if any(map(is_word, cells))}
        for row in rows:
            if row.line not in by_line:
                self._blank.add(row.line)
                if row.cells in ([], [""]):
                    self._empty.add(row.line)
                cells = [
                    cell if at in self._worded or PLAIN_NUMBER.fullmatch(cell) else ""
                    for at, cell in enumerate((row.cells + [""] * width)[:width])
                ]
                by_line[row.line] = Row(row.line, cells)
        return [by_line[row.line] for row in rows]

    def _reason_to_skip(self, row: Row) -> str | None:
        layout, cells = self.layout, row.cells
        if cells[0][:1].isdigit() and layout.header and cells[0] != layout.header.cells[0]:
            return None
        if layout.header and layout.header_stands_out and row.filled == layout.header.filled:
            return "the header again"
        if row.is_comment(layout.width):
            return "a comment"
        if row.is_decoration:
            return "not data"
        if layout.used_width > 2 and len(row.filled) == 1 and is_word(row.filled[0]):
            at = cells.index(row.filled[0])
            if at in layout.numeric or (len(cells) == 1 and " " in cells[0]):
                return "a title or remark"
        return None

    def _fitted(self, row: Row) -> Row:
        """Empty cells at the end of a row may come and go; any other difference is damage."""
        width, cells = self.layout.width, row.cells
        if len(cells) < self.layout.used_width or any(cells[width:]):
            raise self.source.error(
                row.line,
                f"{counted(len(cells), 'cell')} where the other rows have {width}"
                + ("; is a separator inside a cell not quoted?" if len(cells) > width else ""),
            )
        return Row(row.line, (cells + [""] * width)[:width])


def _totals(rows: list[Row]) -> list[Row]:
    """Closing rows that call themselves a total, unless that is a word the data uses."""
    totals = []
    for row in reversed(rows[1:][-FOOTER_ROWS:]):
        words = [cell for cell in row.cells if is_total(cell)]
        if words and sum(words[0] in other.cells for other in rows) == 1:
            # "average" in a later column is more likely a rare class.
            if words[0] == row.filled[0] or "total" in words[0].lower():
                totals.append(row)
        elif len(row.filled) > 1:
            break
    return totals
