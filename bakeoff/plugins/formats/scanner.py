"""Runs the compiled scan over a block, and checks that each of its lines is a row of data."""

import numpy as np

from bakeoff.core.data.source import Passage
from bakeoff.core.data.table import Texts
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.numeric.kernels import compiled
from bakeoff.plugins.formats.dialect import Dialect
from bakeoff.plugins.formats.gathering import Block, Plan
from bakeoff.plugins.formats.layout import Layout
from bakeoff.plugins.formats.rows import COMMENT, Row, is_total, is_word
from bakeoff.plugins.formats.scan_kernel import IRREGULAR, scan

SPARE_SPELLINGS = 4_000  # for missing words, and numbers that `float` has to round


class Scanner:
    def __init__(self, dialect: Dialect, plan: Plan, layout: Layout) -> None:
        self.dialect = dialect
        self.plan = plan
        self.layout = layout
        self.header_numbers, words = plan.parse([layout.names[at] for at in plan.numeric])
        # A word in a numeric column stops the scan by itself.
        self.may_scan_header = layout.header_stands_out and not words
        self.places = np.argsort([*plan.numeric, *plan.text])
        self.groups = np.maximum(self.places + 1 - len(plan.numeric), 0)

    def scan(self, passage: Passage) -> Block | None:
        """None unless every line is empty or one whole row of data."""
        separator = self.dialect.separator
        if not separator.isascii() or separator.isalnum() or separator in "+-.":
            return None
        if "\ufeff" in passage.text:
            return None
        data = self.dialect.evened(passage.text).encode(errors="replace")
        if data and not data.endswith((b"\n", b"\r")):
            data += b"\n"
        octets = np.frombuffer(data, np.uint8)
        end = b"\n" if b"\n" in data else b"\r"
        most = min(int(np.count_nonzero(octets == ord(end))), len(data) // self.plan.width)
        numbers = np.empty((len(self.plan.numeric), most))
        codes = np.empty((self.plan.width, most), np.int64)
        lines = np.empty(most, np.int64)
        records = np.empty((most * len(self.plan.text) + SPARE_SPELLINGS, 4), np.int64)
        slots = np.zeros(2 << len(records).bit_length(), np.int64)
        sizes = np.zeros(len(self.plan.text) + 1, np.int64)
        marks = ord(separator), ord(self.dialect.quote), ord(self.plan.mark)
        with compiled():
            rows, line_count = scan(
                octets,
                *marks,
                self.groups,
                self.places,
                numbers,
                codes,
                lines,
                slots,
                records,
                sizes,
            )
        if rows == IRREGULAR:
            return None
        numbers, codes = numbers[:, :rows], codes[:, :rows]
        others, *spellings = self._spellings(data, records[: sizes.sum()])
        if others and not self._fill_in(numbers, codes[: len(numbers)], others):
            return None
        texts = [Texts(*column) for column in zip(spellings, codes[len(numbers) :], strict=True)]
        block = Block(numbers, texts, lines[:rows], line_count)
        return block if self._is_all_data(block, passage.is_last) else None

    def _spellings(self, data: bytes, records: Ints) -> list[list[str]]:
        groups: list[list[str]] = [[] for _ in range(len(self.plan.text) + 1)]
        quote = self.dialect.quote
        for group, start, end, _ in records.tolist():
            cell = data[start:end].decode()
            if cell.startswith(quote):
                cell = cell.rstrip()[1:-1].replace(2 * quote, quote)
            groups[group].append(cell.strip())
        return groups

    def _fill_in(self, numbers: Floats, codes: Ints, cells: list[str]) -> bool:
        """Read the cells that the scan left in numeric columns; False if one is a stray word."""
        values, strays = self.plan.parse(cells)
        if not np.isnan(values).all():
            left = np.isnan(numbers)
            numbers[left] = values[codes[left]]
        return not strays

    def _is_all_data(self, block: Block, is_last: bool) -> bool:
        """Whether no row may be a header, a comment, a title, a total or empty."""
        if self.may_scan_header and self._may_repeat_header(block):
            return False
        for at, texts in zip(self.plan.text, block.texts, strict=True):
            if is_last and any(map(is_total, texts.spellings)):
                return False
            if at == 0 and any(map(COMMENT.match, texts.spellings)):
                return False
        # A row is data if it has a number, or a cell that is neither a rule nor a title.
        doubtful = np.arange(len(block.lines))
        for numbers in block.numbers:
            if not len(doubtful := doubtful[np.isnan(numbers[doubtful])]):
                return True
        for at, texts in zip(self.plan.text, block.texts, strict=True):
            if len(doubtful):
                no_proof = np.array([self._may_not_be_data(at, s) for s in texts.spellings])
                doubtful = doubtful[no_proof[texts.codes[doubtful]]]
        return not len(doubtful)

    def _may_repeat_header(self, block: Block) -> bool:
        for at, texts in zip(self.plan.text, block.texts, strict=True):
            if self.layout.names[at] not in texts.spellings:
                return False
        alike = np.arange(len(block.lines))
        for name, numbers in zip(self.header_numbers, block.numbers, strict=True):
            if not np.isnan(name) and not len(alike := alike[numbers[alike] == name]):
                return False
        return True

    def _may_not_be_data(self, column: int, cell: str) -> bool:
        return Row(0, [cell]).is_decoration or (column in self.layout.numeric and is_word(cell))
