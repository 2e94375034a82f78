"""A row of text cells, and the kinds of row that are not data."""

import re
from typing import NamedTuple

from bakeoff.core.data.spellings import MISSING_AMONG_NUMBERS

COMMENT = re.compile(r"\s*(?:#|%|//)")
FENCE = re.compile(r"(?:```|~~~)\w*")
RULE = re.compile(r"[:+ ]*(?:[-=]{3,}[:+ ]*)+")
TOTAL = re.compile(
    r"(?:grand |sub)?totals?|sum|mean|average|summe|gesamt|soma|suma|合计|总计", re.IGNORECASE
)
# Anything that starts like a number: dates, amounts and mistyped numbers too.
NUMERIC = re.compile(r"[-+−–－($€£¥ ]*[.,]?\d|[-+]?inf(?:inity)?$", re.IGNORECASE)
GAPS = {"", *(word.lower() for word in MISSING_AMONG_NUMBERS)}


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_decoration(self) -> bool:
        """Whether this is an empty row, a code fence or a ruled line."""
        filled = self.filled
        if len(filled) == 1 and FENCE.fullmatch(filled[0]):
            return True
        return all(RULE.fullmatch(cell) for cell in filled)

    def is_comment(self, width: int) -> bool:
        """'#ff0000' and '#1' may start a row of data; '# note' does not."""
        opener = COMMENT.match(self.cells[0]) if self.cells else None
        if opener is None or self.cells[0].upper().startswith(("#N/A", "#DIV", "#VALUE", "#REF")):
            return False
        spaced = self.cells[0][opener.end() :].startswith((" ", "#"))
        return spaced or len(self.cells) != width or (len(self.filled) == 1 and width > 2)


def is_numeric(cell: str) -> bool:
    return NUMERIC.match(cell) is not None


def is_total(cell: str) -> bool:
    return TOTAL.fullmatch(cell.rstrip(": ")) is not None


def is_word(cell: str) -> bool:
    return not is_numeric(cell) and cell.lower() not in GAPS
