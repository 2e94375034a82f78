"""Finds how a text file separates and quotes its cells, and splits lines accordingly."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import MAX_BYTES, check_size
from bakeoff.core.data.numerals import DATE, MARKS, parse_number
from bakeoff.core.data.source import Source
from bakeoff.plugins.formats.rows import COMMENT, Row

BLANKS = " "
# Of separators that fit equally well, the earlier is less likely to be part of a cell.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", BLANKS: "blank"}
ALIASES = {name: separator for separator, name in SEPARATORS.items()} | {
    "\\t": "\t",
    "pipe": "|",
    "space": BLANKS,
    "blanks": BLANKS,
    "whitespace": BLANKS,
}
SAMPLE_LINES = 100
SAMPLE_CELLS = 400
TITLE_LINES = 10
SEP_LINE = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
RUN_TOGETHER = re.compile(r"\d[\s,;|]+[-+]?\.?\d|\d[;|\t]|[;|\t][-+]?\d|\d[,;]$")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str

    def __str__(self) -> str:
        return f"{SEPARATORS.get(self.separator, repr(self.separator))}-separated"

    def evened(self, text: str) -> str:
        """Where blanks separate cells, every kind of blank as a space."""
        return text.replace("\t", " ").replace("\xa0", " ") if self.separator == BLANKS else text

    def finished(self, lines: list[str]) -> int:
        """How many of the lines come before a record whose quote is still open."""
        # An added empty line is a record of its own unless a quote is open.
        return [0, *(end for end, _ in self.split([*lines, "\n"]))][-2]

    def split(self, lines: list[str], *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each record's cells, with the number of lines read so far."""
        if self.separator == BLANKS:
            lines = [self.evened(line).strip() + "\n" for line in lines]
        csv.field_size_limit(MAX_BYTES - 1)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )
        for cells in reader:
            yield reader.line_num, cells

    def rows(self, source: Source, lines: list[str], first_line: int = 1) -> list[Row]:
        rows, start = [], 0
        for end, cells in self.split(lines):
            if (end - start > 1 or end == len(lines)) and self._is_unclosed(lines[start:end]):
                raise source.error(first_line + start, "a quote is opened and never closed")
            rows.append(Row(first_line + start, [cell.strip() for cell in cells]))
            start = end
        return rows

    def _is_unclosed(self, record: list[str]) -> bool:
        if not self.finished(record):
            return True
        if len(record) == 1:
            return False
        padded = re.compile(f"{self.quote} +")
        try:
            list(self.split([padded.sub(self.quote, line) for line in record], strict=True))
        except csv.Error:
            return self.separator != BLANKS or "".join(record).count(self.quote) % 2 == 1
        return False


def find_dialect(source: Source) -> Dialect:
    lines = [line for line in source.head if line.strip()]
    lines = [line for line in lines if not COMMENT.match(line)] or lines
    sample = lines[:SAMPLE_LINES]
    quote = _find_quote("".join(sample))
    given = source.options.separator
    if given is None and lines and (declared := SEP_LINE.fullmatch(lines[0].rstrip("\n"))):
        given = declared[1]
    separators = list(SEPARATORS) if given is None else [_given_separator(given)]
    for line in sample:
        if quote not in line:  # a row of millions of cells is refused before it is split
            check_size(source.name, 1, _fewest_cells(line, separators))
    dialects = [Dialect(separator, quote) for separator in separators]
    if given is not None:
        return dialects[0]
    # An odd quote may open a cell of several lines, or be a stray one.
    paired = [line.replace(quote, "") if line.count(quote) % 2 else line for line in sample]
    readings = [sample] if paired == sample else [sample, paired]
    return max(dialects, key=lambda dialect: max(_fit(dialect, lines) for lines in readings))


def _fewest_cells(line: str, separators: list[str]) -> int:
    """The line's width by whichever separator cuts it least; blanks may be mere padding."""
    counts = [line.count(separator) for separator in separators if separator != BLANKS]
    return 1 + min(filter(None, counts), default=0)


def _given_separator(given: str) -> str:
    separator = ALIASES.get(given.lower(), given)
    if len(separator) != 1 or separator in "\"'\r\n":
        raise InputError(f"the separator must be one character, 'tab' or 'space', not {given!r}")
    return separator


def _find_quote(text: str) -> str:
    def quoted_cells(quote: str) -> int:
        # The look back follows the quote, so that the search can skip to each quote.
        opening = rf"{quote}(?<![^\s,;|]{quote})"
        return len(re.findall(rf"{opening}[^{quote}]*{quote}(?![^\s,;|])", text))

    # 'words' quoted inside a double-quoted cell do not count.
    doubles = quoted_cells('"')
    text = re.sub(r'"[^"\n]*"', "", text)
    return "'" if quoted_cells("'") > doubles else '"'


def _fit(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows of the usual width, less the share of cells that look badly cut."""
    rows = [cells for _, cells in dialect.split(lines) if cells]
    # Titles say nothing about the separator, so the top of the file is left out.
    rows = rows[min(TITLE_LINES, len(rows) // 3) :]
    if not rows:
        return -1.0
    width, agreeing = Counter(map(len, rows)).most_common(1)[0]
    if width < 2:
        return -1.0
    cells = [cell.strip() for row in rows for cell in row][:SAMPLE_CELLS]
    badly_cut = sum(_is_badly_cut(cell, dialect) for cell in cells)
    return agreeing / len(rows) - badly_cut / len(cells)


def _is_badly_cut(cell: str, dialect: Dialect) -> bool:
    suspect = RUN_TOGETHER.search(cell) or (
        dialect.separator == BLANKS and re.search("[,;|]", cell)
    )
    if not suspect:
        return False
    return not DATE.fullmatch(cell) and not any(parse_number(cell, mark) for mark in MARKS)
