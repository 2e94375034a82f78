"""The user's columns and labels, ready to be split. Nothing is encoded or scaled yet."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from bakeoff.core.data.table import Column
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.options import SplitKind


class Feature(msgspec.Struct, frozen=True):
    """One source column in use."""

    name: str
    position: int  # among the source's columns, from 0
    categories: tuple[str, ...] | None = None  # None for numbers
    decimal: str = "."  # the mark its numbers were written with
    unit: str = ""  # the currency or unit written in each of its cells


class Schema(msgspec.Struct, frozen=True):
    """How a table was read: enough to read a second table the same way."""

    features: tuple[Feature, ...]
    target: str
    target_position: int
    classes: tuple[str, ...]  # of two classes, the second is +1
    width: int  # the source's columns, dropped ones and the label included
    named: bool  # whether the source had column names of its own
    merged_classes: tuple[str, ...] = ()  # merged into the first class by --positive
    omitted_classes: tuple[str, ...] = ()  # left out by --classes
    missing: tuple[str, ...] = ()  # --missing and --exact-text, as given in training
    exact_text: bool = False


@dataclass
class Dataset:
    """`X` has a column a feature: NaN where missing, and a category as its position."""

    name: str
    schema: Schema
    X: Floats
    y: Ints  # positions in `schema.classes`
    reading: str = ""  # how the source was read, in a phrase
    dropped: dict[str, str] = field(default_factory=dict)  # column -> reason
    notes: list[str] = field(default_factory=list)  # each dropped row and other guess
    aside: dict[str, Column] = field(default_factory=dict)  # cells that `X` lacks, such as ids
    split: SplitKind = "random"  # what must keep training and test rows apart
    groups: Ints | None = None  # each row's subject or block, from 0
    time: Floats | None = None
    test: "Dataset | None" = None  # rows of the same schema that were given to test on

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the rows as read."""
        digest = hashlib.sha256(self.X.data)
        digest.update(self.y.data)
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """It changes with anything that a fit may depend on."""
        about = (self.digest, self.schema, self.split, self.test and self.test.fingerprint)
        digest = hashlib.sha256(msgspec.json.encode(about))
        for column in (self.groups, self.time):
            digest.update(b"" if column is None else column.tobytes())
        return digest.hexdigest()

    def take(self, rows: Ints) -> "Dataset":
        """A copy of these rows."""
        return replace(
            self,
            X=self.X.take(rows, axis=0),
            y=self.y[rows],
            aside={},
            groups=None if self.groups is None else self.groups[rows],
            time=None if self.time is None else self.time[rows],
            test=None,
        )
