"""Named columns of cells, as a source gave them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from bakeoff.core.contract.errors import InputError, listed, unknown
from bakeoff.core.data.limits import check_size, check_sparse_size
from bakeoff.core.data.numerals import spell_number
from bakeoff.core.data.spellings import folded
from bakeoff.core.numeric.arrays import Bools, Floats, Ints, Lines, Sparse


@dataclass(frozen=True)
class Texts:
    """Cells as written. Each distinct spelling is held, and later parsed, once."""

    spellings: list[str]  # without padding; "" is an empty cell
    codes: Ints  # each row's position in `spellings`
    categorical: bool = False  # the source says these are categories, even if they are digits
    exact: bool = False  # the source declares these spellings: none is merged, renamed or missing

    @classmethod
    def of(cls, cells: Iterable[str], *, categorical: bool = False) -> "Texts":
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], dtype=np.int64)
        return cls([spelling.strip() for spelling in seen], codes, categorical)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Bools | Ints | slice) -> "Texts":
        return replace(self, codes=self.codes[rows])

    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.spellings))


# Numbers that the source has already parsed, with NaN where missing, or text.
Column: TypeAlias = Floats | Texts


class SparseColumns(Sequence[Column]):
    """The columns of a sparse matrix, then some others. Each is made dense only when asked for."""

    def __init__(self, matrix: Sparse, others: Sequence[Column]) -> None:
        self.matrix = matrix
        self.others = others

    def __len__(self) -> int:
        return self.matrix.shape[1] + len(self.others)

    def __getitem__(self, position: Any) -> Any:
        position, width = range(len(self))[position], self.matrix.shape[1]
        if position >= width:
            return self.others[position - width]
        columns, cells = self._by_column, np.zeros(self.matrix.shape[0])
        filled = slice(*columns.indptr[position : position + 2])
        cells[columns.indices[filled]] = columns.data[filled]
        return cells

    @cached_property
    def _by_column(self) -> Any:
        return self.matrix.tocsc()


def as_texts(column: Column, mark: str = ".") -> Texts:
    if isinstance(column, Texts):
        return column
    distinct, codes = np.unique(column, return_inverse=True)
    return Texts([spell_number(number, mark) for number in distinct.tolist()], codes)


def compact(column: Column) -> Column:
    """The column without the spellings that none of its rows has."""
    if not isinstance(column, Texts):
        return column
    used, codes = np.unique(column.codes, return_inverse=True)
    return replace(column, spellings=[column.spellings[code] for code in used], codes=codes)


def is_empty(column: Column) -> bool:
    return not any(column.spellings) if isinstance(column, Texts) else bool(np.isnan(column).all())


@dataclass
class Table:
    name: str
    headers: list[str]  # one a column; "" where the source has none
    columns: Sequence[Column]
    reading: str  # how the source was read, in a phrase
    named: bool = True
    label: int | None = None  # the column that the source declares to be the label
    lines: Lines | None = None  # each row's place in the source, from 1
    line_word: str = "row"
    decimal: str | None = None  # the mark seen in columns that are already numbers
    points_may_group: bool = False  # the source is of a kind that writes 1234 as 1.234
    notes: list[str] = field(default_factory=list)
    blank: list[int] = field(default_factory=list)  # rows that hold no data but keep their place
    unused: dict[int, str] = field(default_factory=dict)  # columns that the source says are no data
    index: dict[str, Any] = field(default_factory=dict)  # a frame's named or dated index levels
    names: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.names = _unique_names(self.headers)
        if not self.columns or not len(self):
            raise InputError(f"{self.name} has no rows of data")

    def __len__(self) -> int:
        return len(self.columns[-1])

    def written(self) -> dict[int, Texts]:
        """The columns that hold text, by position."""
        columns = self.columns.others if isinstance(self.columns, SparseColumns) else self.columns
        numbered = enumerate(columns, start=len(self.columns) - len(columns))
        return {at: column for at, column in numbered if isinstance(column, Texts)}

    def check_size(self) -> None:
        if isinstance(self.columns, SparseColumns):
            check_sparse_size(self.name, self.columns.matrix.shape[1], self.columns.matrix.nnz)
        else:
            check_size(self.name, len(self), len(self.columns))

    def with_blanks_emptied(self) -> "Table":
        """A row that only keeps its place may still hold words and sums, such as a total's."""
        if not self.blank:
            return self
        blank = np.isin(np.arange(len(self)), self.blank)

        def emptied(column: Column) -> Column:
            if not isinstance(column, Texts):
                return np.where(blank, np.nan, column)
            codes = np.where(blank, len(column.spellings), column.codes)
            return compact(replace(column, spellings=[*column.spellings, ""], codes=codes))

        return replace(self, columns=[emptied(column) for column in self.columns])

    def place(self, rows: Ints | Sequence[int]) -> str:
        """'line 7' or 'lines 7, 9', for rows counted from 0."""
        lines = range(1, len(self) + 1) if self.lines is None else self.lines
        numbers = np.asarray(rows) + lines.start if isinstance(lines, range) else lines[rows]
        return places(self.line_word, numbers.tolist())

    def locate(self, name: str) -> int | None:
        """The column of this name: as spelt if there is one, else in any case."""
        if name in self.names:
            return self.names.index(name)
        wanted = _loosely(name)
        alike = [at for at, other in enumerate(self.names) if _loosely(other) == wanted]
        return alike[0] if len(alike) == 1 else None

    def find(self, reference: str) -> int:
        """The column that an option names, or numbers from 1."""
        if (position := self.locate(reference)) is not None:
            return position
        if not reference.strip().isdecimal():
            raise unknown("column", reference, self.names)
        if not 1 <= int(reference) <= len(self.names):
            raise InputError(
                f"{self.name} has no column {reference}; they run from 1 to {len(self.names)}"
            )
        return int(reference) - 1


def places(word: str, numbers: Sequence[int]) -> str:
    return f"{word}{'s' if len(numbers) > 1 else ''} {listed(map(str, numbers))}"


def _loosely(name: str) -> str:
    return folded(name.replace("_", " "))


def _unique_names(headers: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, header in enumerate(headers, start=1):
        name = " ".join(header.split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
