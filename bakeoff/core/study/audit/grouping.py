"""Rows grouped by the values of a column."""

from dataclasses import dataclass

import numpy as np

from bakeoff.core.contract.errors import counted
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.table import Column, Texts
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.study.audit.columns import MISSING, as_groups, codes_of
from bakeoff.core.study.audit.stems import stems_of


@dataclass(frozen=True)
class Subjects:
    column: str | None  # None for an array from Python
    groups: Ints
    stem: str | None = None  # the pattern that takes the subject from a cell
    nameless: int = 0  # rows without a value, each of which is a group of its own

    @classmethod
    def of(cls, name: str, cells: Column, stem: str | None, data: Dataset) -> "Subjects":
        if stem and isinstance(cells, Texts):
            cells = stems_of(cells, stem)
        codes = codes_of(cells, data)
        return cls(name, as_groups(codes), stem, int((codes == MISSING).sum()))

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1 - self.nameless

    @property
    def repeated(self) -> float:
        """The share of rows whose subject has an earlier row."""
        return 1 - (self.count + self.nameless) / len(self.groups)

    @property
    def largest(self) -> float:
        """The share of the named rows that the commonest subject has."""
        return float(np.bincount(self.groups).max() / max(len(self.groups) - self.nameless, 1))

    def described(self, noun: str) -> str:
        if self.column is None:
            return f"the rows are in {counted(self.count, noun)}"
        where = f"the stem of '{self.column}'" if self.stem else f"'{self.column}'"
        return f"{where} names {counted(self.count, noun)}"
