"""Tells a row of names from a row of data, by how it differs from the rows below."""

import re
from itertools import pairwise

from bakeoff.core.data.dataset import Schema
from bakeoff.core.data.label import LIKELY_NAMES, SURE_NAMES
from bakeoff.core.data.spellings import folded
from bakeoff.plugins.formats.rows import Row, is_numeric, is_word

NUMERIC_SHARE = 0.8
RARE_SHARE = 0.2
PREVIEW_CELLS = 20_000
UNIT = re.compile(
    r"[(\[]\D*[23]?[)\]]|[-%]|°.?|[kcmµμnd]?(?:m|g|s|l|v|a|w|hz|pa)[23²³]?(?:/\w+)?|units?|years?|days?"
    r"|min|h|usd|eur|[$€£]|text|string|float|int|integer|number|numeric|continuous|discrete",
    re.IGNORECASE,
)


class Preview:
    """What the columns of a table hold, judged from its first rows."""

    def __init__(self, rows: list[Row], width: int, like: Schema | None) -> None:
        self.rows = [row for row in rows if len(row.cells) == width]
        self.like = like
        # The later half is clear of titles and headers.
        self.body = self.rows[len(self.rows) // 2 :][: max(10, PREVIEW_CELLS // width)]
        self.columns = list(zip(*(row.cells for row in self.body), strict=True))
        self.used = [at for at, cells in enumerate(self.columns) if any(cells)]
        # Side notes, and text that spills over, fill a column only here and there.
        self.usual = [
            at for at in self.used if sum(map(bool, self.columns[at])) > RARE_SHARE * len(self.body)
        ] or self.used
        self.numeric = {at for at in self.used if _is_mostly_numeric(self.columns[at])}

    def is_full(self, row: Row) -> bool:
        return len(row.filled) > len(self.usual) / 2 or len(row.filled) >= len(self.usual) - 1

    def is_header(self, row: Row) -> bool:
        if self.repeats_training_names(row):
            return True
        cells = self._aligned(row)
        words, numbers = self.in_numeric_columns(row)
        texts = {at: cell for at, cell in cells.items() if at not in self.numeric and cell}
        familiar = sum(self._occurs_elsewhere(at, cell, row) for at, cell in texts.items())
        if words:
            if words > numbers + familiar:
                return True
        elif not numbers:
            return familiar < len(texts) / 2 and any(map(is_word, texts.values()))
        return not familiar and self._has_numbers_for_names(row)

    def is_units(self, row: Row) -> bool:
        has_units = any(cell for at, cell in enumerate(row.cells) if at in self.numeric)
        return has_units and all(UNIT.fullmatch(cell) for cell in row.filled)

    def has_familiar_word(self, row: Row) -> bool:
        """Whether the row names a category that its column has further down."""
        words = ((at, cell) for at, cell in enumerate(row.cells) if at not in self.numeric)
        return any(is_word(cell) and self._occurs_elsewhere(at, cell, row) for at, cell in words)

    def is_all_familiar(self, row: Row) -> bool:
        """Whether each cell is a value that other rows have in its column."""
        return all(self._occurs_elsewhere(at, cell, row) for at, cell in enumerate(row.cells))

    def in_numeric_columns(self, row: Row) -> tuple[int, int]:
        """How many words, and how many numbers, the row has where the table has numbers."""
        cells = [cell for at, cell in self._aligned(row).items() if at in self.numeric]
        return sum(map(is_word, cells)), sum(map(is_numeric, cells))

    @property
    def starts_with_classes(self) -> bool:
        """Whether words that repeat come before measurements, and before nothing else."""
        first = [row.cells[0] for row in self.rows]
        return (
            self.numeric == set(self.used[1:])
            and len(set(first)) <= len(first) / 2
            and any("." in cell for row in self.body for cell in row.cells[1:])
        )

    def repeats_training_names(self, row: Row) -> bool:
        if self.like is None or not self.like.named:
            return False
        names = {folded(feature.name) for feature in self.like.features}
        return names <= {folded(cell) for cell in row.cells}

    def _aligned(self, row: Row) -> dict[int, str]:
        # R leaves out the name of its first column.
        short = len(row.cells) == len(self.columns) - 1 and len(row.cells) in self.used
        return dict(enumerate(row.cells, start=int(short)))

    def _occurs_elsewhere(self, at: int, cell: str, row: Row) -> bool:
        if self.like and any(
            cell in known
            for known in (self.like.classes, *(f.categories or () for f in self.like.features))
        ):
            return True
        alike = (other for other in self.rows if other.cells[at] == cell)
        return at < len(self.columns) and any(other.filled != row.filled for other in alike)

    def _has_numbers_for_names(self, row: Row) -> bool:
        """'0,1,2,3' as pandas writes it, or years and wavelengths beside a named label."""
        if len(self.rows) < 2:
            return False
        words = [folded(cell) for cell in row.cells if is_word(cell)]
        if any(SURE_NAMES.fullmatch(word) or LIKELY_NAMES.fullmatch(word) for word in words):
            return True
        digits = {at: cell for at, cell in enumerate(row.cells) if is_numeric(cell)}
        if len(digits) < 2 or not all(cell.isdecimal() for cell in digits.values()):
            return False
        numbers = [int(cell[:18]) for cell in digits.values()]
        if len(numbers) > 3 and numbers[-1] == 0:  # a label joined on by pandas is named 0 again
            numbers.pop()
        steps = {after - before for before, after in pairwise(numbers)}
        if len(steps) != 1 or min(steps) < 1:
            return False
        below = [cell for at in digits if at < len(self.columns) for cell in self.columns[at]]
        unlike_data = sum(map(str.isdecimal, below)) < len(below) / 2
        if words:
            return unlike_data or len(numbers) > 2
        counting = steps == {1} and numbers[0] in (0, 1)
        # Answers on a scale of five may also read 1,2,3,4,5.
        usual = sum(self._occurs_elsewhere(at, cell, row) for at, cell in digits.items())
        return counting and len(numbers) >= (3 if unlike_data else 5) and usual <= len(digits) / 2


def best_header(candidates: list[Row]) -> Row:
    """Of rows of words, the names: groups above them repeat, and units below them are short."""

    def merit(row: Row) -> tuple[bool, int, int]:
        filled = row.filled
        units = sum(UNIT.fullmatch(cell) is not None for cell in filled) > len(filled) / 2
        return not units, len(set(filled)), -row.line if units else row.line

    return max(candidates, key=merit)


def _is_mostly_numeric(cells: tuple[str, ...]) -> bool:
    numbers, words = sum(map(is_numeric, cells)), sum(map(is_word, cells))
    return numbers > 0 and (numbers >= NUMERIC_SHARE * (numbers + words) or words == 1 < numbers)
