"""Reads a passage of a large file with pandas, if each of its lines is a whole row of data."""

import io
from typing import Any

import numpy as np
import pandas as pd

from bakeoff.core.data.source import Passage
from bakeoff.core.data.table import Texts
from bakeoff.core.numeric.arrays import Ints
from bakeoff.plugins.formats.dialect import BLANKS, Dialect
from bakeoff.plugins.formats.gathering import Block
from bakeoff.plugins.formats.kinds import ColumnKinds
from bakeoff.plugins.formats.layout import Layout
from bakeoff.plugins.formats.rows import COMMENT, Row, is_total, is_word

NO_MARK = "\x01"  # a decimal mark that no number has
WORD = "x"
WIDE = 100  # columns; naming the type of one makes pandas convert each on its own
FEW_LINES = 50  # pandas pays more for a column than this many of its cells cost to read in Python
# Older pandas gets a number's last digits wrong unless it is asked not to.
IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
PRECISION: dict[str, Any] = {} if IS_EXACT else {"float_precision": "round_trip"}


class BlockReader:
    def __init__(self, dialect: Dialect, kinds: ColumnKinds, layout: Layout) -> None:
        self.dialect = dialect
        self.kinds = kinds
        self.layout = layout
        self.header_numbers, words = kinds.parse([layout.names[at] for at in kinds.numeric])
        # A word in a numeric column rules out the passage by itself.
        self.may_read_header = layout.header_stands_out and not words
        # pandas pays for each word of each column, so the words seen so far are tried first.
        every = {case(word) for word in kinds.missing for case in (str, str.lower, str.upper)}
        # Blanks cannot separate an empty cell, so there it is pandas' padding of a short row.
        empty = set() if dialect.separator == BLANKS else {""}
        self.gap_lists = [
            list(kinds.missing_seen | empty),
            list(kinds.missing_seen | every | empty),
        ]
        # An added first row fixes the width, and keeps pandas from taking 007 in text for 7.
        text = set(kinds.text)
        cells = (WORD if at in text else "0" for at in range(kinds.width))
        self.opening = (dialect.separator.join(cells) + "\n").encode()

    def read(self, passage: Passage) -> Block | None:
        """None for a passage that has to be read row by row."""
        separator, text = self.dialect.separator, self.dialect.evened(passage.text)
        if not separator.isascii() or separator.isalnum() or "\0" in text or not text:
            return None
        if self.kinds.width >= WIDE and text.count("\n") < FEW_LINES:
            return None
        data = text.encode(errors="replace")
        for gaps in self.gap_lists:
            if (frame := self._frame(data, gaps)) is None:
                return None
            texts = [_texts(frame[at].iloc[1:]) for at in self.kinds.text]
            frame = frame.drop(columns=self.kinds.text)
            if all(dtype.kind in "if" for dtype in set(frame.dtypes)):
                break
        else:
            return None
        numbers = frame.to_numpy(np.float64)[1:].T
        lines, line_count = _filled_lines(data, len(frame) - 1)
        if len(lines) != len(frame) - 1 or np.isinf(numbers).any():
            return None
        block = Block(numbers, texts, lines, line_count)
        is_regular = not self._is_padded(block, text) and self._is_all_data(block, passage.is_last)
        return block if is_regular else None

    def _frame(self, data: bytes, gaps: list[str]) -> pd.DataFrame | None:
        kinds, separator = self.kinds, self.dialect.separator
        na_values: dict[Any, list[str]] = dict.fromkeys(kinds.numeric, gaps)
        try:
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(self.opening + data),
                sep=r"\s+" if separator == BLANKS else separator,
                quotechar=self.dialect.quote,
                decimal=kinds.mark or NO_MARK,
                header=None,
                skipinitialspace=True,
                dtype=dict.fromkeys(kinds.repeating, "category") if kinds.width < WIDE else None,
                na_values=na_values,
                keep_default_na=False,
                low_memory=False,
                **PRECISION,
            )
        except (ValueError, OverflowError):
            return None
        return frame

    def _is_padded(self, block: Block, text: str) -> bool:
        """pandas refuses a long row, but fills up a short one with empty cells."""
        separator, width = self.dialect.separator, self.kinds.width
        if width - 1 in self.kinds.text:
            ends_empty = "" in block.texts[-1].spellings
        else:
            ends_empty = separator != BLANKS and bool(np.isnan(block.numbers[-1]).any())
        if not ends_empty or separator == BLANKS:
            return ends_empty
        quoted = sum(
            texts.counts() @ [spelling.count(separator) for spelling in texts.spellings]
            for texts in (block.texts if self.dialect.quote in text else ())
        )
        return bool(text.count(separator) - quoted != len(block.lines) * (width - 1))

    def _is_all_data(self, block: Block, is_last: bool) -> bool:
        """Whether no row may be a header, a comment, a title, a total or empty."""
        if self.may_read_header and self._may_repeat_header(block):
            return False
        for at, texts in zip(self.kinds.text, block.texts, strict=True):
            if is_last and any(map(is_total, texts.spellings)):
                return False
            if at == 0 and any(map(COMMENT.match, texts.spellings)):
                return False
        # A row is data if it has a number, or a cell that is neither a rule nor a title.
        doubtful = np.arange(len(block.lines))
        for numbers in block.numbers:
            if not len(doubtful := doubtful[np.isnan(numbers[doubtful])]):
                return True
        for at, texts in zip(self.kinds.text, block.texts, strict=True):
            if len(doubtful):
                no_proof = np.array([self._may_not_be_data(at, s) for s in texts.spellings])
                doubtful = doubtful[no_proof[texts.codes[doubtful]]]
        return not len(doubtful)

    def _may_repeat_header(self, block: Block) -> bool:
        for at, texts in zip(self.kinds.text, block.texts, strict=True):
            if self.layout.names[at] not in texts.spellings:
                return False
        alike = np.arange(len(block.lines))
        for name, numbers in zip(self.header_numbers, block.numbers, strict=True):
            if not np.isnan(name) and not len(alike := alike[numbers[alike] == name]):
                return False
        return True

    def _may_not_be_data(self, column: int, cell: str) -> bool:
        return Row(0, [cell]).is_decoration or (column in self.layout.numeric and is_word(cell))


def _texts(column: "pd.Series[Any]") -> Texts:
    codes, spellings = column.factorize()
    return Texts([str(spelling).strip() for spelling in spellings.tolist()], codes)


def _filled_lines(data: bytes, rows: int) -> tuple[Ints, int]:
    """The lines that are not empty, from 0, and the count of all lines."""
    is_end = np.frombuffer(data.removesuffix(b"\n") + b"\n", np.uint8) == ord("\n")
    if (count := int(np.count_nonzero(is_end))) == rows:
        return np.arange(rows), count
    return np.flatnonzero(np.diff(np.flatnonzero(is_end), prepend=-1) > 1), count
