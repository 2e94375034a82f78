"""Tells a stray quote, which would swallow the rows below it, from a cell of several lines."""

import re
from collections import Counter
from functools import cached_property

from bakeoff.plugins.formats.dialect import SAMPLE_LINES, Dialect
from bakeoff.plugins.formats.rows import is_numeric, is_word

FEW_ROWS = 5


class StrayQuotes:
    """A quote is stray if its line is a whole row without it, and so is the next line."""

    def __init__(self, dialect: Dialect, head: list[str]) -> None:
        self.dialect = dialect
        self.head = head
        self.lines: set[int] = set()  # where one was found
        separator, quote = re.escape(dialect.separator), dialect.quote
        inside = f"(?:[^{quote}]++|{quote}{quote})*+"
        cell = f" *+(?:{quote}{inside}{quote}|(?!{quote}))[^{separator}]*+"
        self._left_open = re.compile(f"(?:{cell}{separator})*+ *({quote}){inside}").fullmatch

    def removed(self, lines: list[str], first_line: int = 1, *, at_end: bool = True) -> list[str]:
        """`lines`, which start with a record, without their stray quotes."""
        quote, lines, is_open = self.dialect.quote, list(lines), False
        for at, line in enumerate(lines):
            if quote not in line:
                continue
            line = self.dialect.evened(line)
            if is_open:
                is_open = self._left_open(quote + line) is not None
            elif self._left_open(line):
                below = next((lines[i] for i in range(at + 1, len(lines)) if lines[i].strip()), "")
                # A last line with no end may have been cut short.
                ends_row = self._is_row(below) if below else at_end and line.endswith("\n")
                is_open = not (ends_row and self._is_row(line))
                if not is_open:
                    lines[at] = self._closed(line)
                    self.lines.add(first_line + at)
        return lines

    def _closed(self, line: str) -> str:
        while found := self._left_open(line):
            line = line[: found.start(1)] + line[found.end(1) :].lstrip(self.dialect.quote)
        return line

    def _cells(self, line: str) -> list[str]:
        closed = self._closed(self.dialect.evened(line))
        return [cell.strip() for cell in next(self.dialect.split([closed]))[1]]

    def _is_row(self, line: str) -> bool:
        cells = self._cells(line)
        if len(cells) != len(self._columns) or len(cells) < 2:
            return False
        if self.dialect.separator == "\t":  # prose has commas, but hardly tabs
            return True
        if numbers := [cells[at] for at in self._numeric]:
            return any(map(is_numeric, numbers)) and not any(map(is_word, numbers))
        return any(cell and seen[cell] > 1 for cell, seen in zip(cells, self._columns, strict=True))

    @cached_property
    def _columns(self) -> list[Counter[str]]:
        """The cells of the first rows of the usual width."""
        head = self.head[: 10 * SAMPLE_LINES]
        records = [cells for _, cells in self.dialect.split(head) if cells]
        rows = [[cell.strip() for cell in cells] for cells in records if "\n" not in "".join(cells)]
        if len(rows) < FEW_ROWS:  # a stray quote near the top has swallowed the others
            rows = [self._cells(line) for line in head if line.strip()]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        return [Counter(cells) for cells in zip(*(r for r in rows if len(r) == width), strict=True)]

    @cached_property
    def _numeric(self) -> list[int]:
        return [
            at
            for at, seen in enumerate(self._columns)
            if sum(count for cell, count in seen.items() if is_numeric(cell)) > seen.total() / 2
        ]
