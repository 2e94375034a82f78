"""Compiled code that cuts lines into cells: numbers are read, and other cells are numbered.

It accepts only lines whose reading is beyond doubt. Every block ends with a line end, which is what
stops each loop here at the end of the bytes.
"""

import math
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.kernels import Positions, Rows, Sheet, helper, kernel
from bakeoff.plugins.formats.digits import byte_at, read_number

Bytes: TypeAlias = Annotated[NDArray[np.uint8], "uint8", 1, False]
Records: TypeAlias = Annotated[Ints, "int64", 2, True]

NEWLINE, RETURN, SPACE = b"\n\r "
IRREGULAR = -1
GROUP, START, END, CODE = range(4)  # what is recorded of a spelling


@kernel
def scan(
    text: Bytes,
    separator: int,
    quote: int,
    mark: int,
    groups: Rows,
    places: Rows,
    numbers: Sheet,
    codes: Records,
    lines: Positions,
    slots: Positions,
    spellings: Records,
    sizes: Positions,
) -> tuple[int, int]:
    """Fill the arrays; return how many rows and lines there are, or IRREGULAR rows.

    The numeric columns are group 0, and each text column is a group of its own. A cell goes to the
    row of `numbers` or `codes` that `places` gives its column. A cell that is not a number gets a
    code: the position of its spelling among those of its group, which `sizes` counts. In a numeric
    column it also gets NaN. `slots` is a zeroed hash table, longer than `spellings`.
    """
    at = row = line = known = 0
    while at < len(text):
        at = _after_spaces(text, at)
        if not _ends_line(byte_at(text, at)):
            if row == len(lines):
                return IRREGULAR, 0
            for column in range(len(groups)):
                if column:
                    at = _after_separator(text, at, separator)
                    if at == IRREGULAR:
                        return IRREGULAR, 0
                group, place = groups[np.uint64(column)], np.uint64(places[np.uint64(column)])
                if group == 0:
                    number, end = _number_cell(text, at, separator, quote, mark)
                    numbers[place, np.uint64(row)] = number
                    if not math.isnan(number):
                        at = end
                        continue
                end = _cell_end(text, at, separator, quote)
                if end == IRREGULAR or known == len(spellings):
                    return IRREGULAR, 0
                slot = _slot(text, at, end, group, slots, spellings)
                if slots[slot] == 0:
                    spellings[known, GROUP], spellings[known, CODE] = group, sizes[group]
                    spellings[known, START], spellings[known, END] = at, end
                    sizes[group] += 1
                    known += 1
                    slots[slot] = known
                codes[place, row] = spellings[slots[slot] - 1, CODE]
                at = end
            at = _after_spaces(text, at)
            if not _ends_line(byte_at(text, at)):
                return IRREGULAR, 0
            lines[row] = line
            row += 1
        at, line = _next_line(text, at), line + 1
    return row, line


@helper
def _ends_line(byte: int) -> bool:
    return (byte == NEWLINE) | (byte == RETURN)


@helper
def _ends_cell(byte: int, separator: int) -> bool:
    return byte == separator or _ends_line(byte)


@helper
def _after_spaces(text: Any, at: int) -> int:
    while byte_at(text, at) == SPACE:
        at += 1
    return at


@helper
def _after_separator(text: Any, at: int, separator: int) -> int:
    if byte_at(text, at) != separator:
        return IRREGULAR
    at = _after_spaces(text, at + 1)
    return IRREGULAR if separator == SPACE and _ends_line(byte_at(text, at)) else at


@helper
def _next_line(text: Any, at: int) -> int:
    """Past a newline, with up to two returns before it, or else past one return."""
    for end in range(at, min(at + 3, len(text))):
        if byte_at(text, end) == NEWLINE:
            return end + 1
        if byte_at(text, end) != RETURN:
            break
    return at + 1


@helper
def _number_cell(text: Any, at: int, separator: int, quote: int, mark: int) -> tuple[float, int]:
    quoted = byte_at(text, at) == quote
    number, end = read_number(text, at + 1 if quoted else at, mark)
    if quoted:
        if byte_at(text, end) != quote:
            return math.nan, at
        end += 1
    if byte_at(text, end) == separator:
        return number, end
    end = _after_spaces(text, end)
    return number if _ends_cell(byte_at(text, end), separator) else math.nan, end


@helper
def _cell_end(text: Any, at: int, separator: int, quote: int) -> int:
    if byte_at(text, at) != quote:
        while not _ends_cell(byte_at(text, at), separator):
            at += 1
        return at
    while byte_at(text, at) == quote:  # a doubled quote closes the cell and opens it again
        at += 1
        while byte_at(text, at) != quote:
            if _ends_line(byte_at(text, at)):
                return IRREGULAR
            at += 1
        at += 1
    return at if separator == SPACE else _after_spaces(text, at)


@helper
def _slot(text: Any, start: int, end: int, group: int, slots: Any, spellings: Any) -> int:
    """Where this spelling is in the hash table, or else where it belongs."""
    digest = group
    for at in range(start, end):
        digest = (digest + byte_at(text, at)) * 0x2545F4914F6CDD1D
    slot = (digest >> 32) & (len(slots) - 1)
    while slots[slot] and not _is_spelt(text, start, end, group, spellings, slots[slot] - 1):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@helper
def _is_spelt(text: Any, start: int, end: int, group: int, spellings: Any, which: int) -> bool:
    other = spellings[which, START]
    if spellings[which, GROUP] != group or spellings[which, END] - other != end - start:
        return False
    while start < end and byte_at(text, start) == byte_at(text, other):
        start, other = start + 1, other + 1
    return start == end
