"""Labelled rows, ready to be split."""

import msgspec

from bakeoff.core.numeric.arrays import Floats, Ints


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


class Dataset(msgspec.Struct):
    """`X` has a column a feature: NaN where missing, and a category as its position."""

    name: str
    schema: Schema
    X: Floats
    y: Ints  # positions in `schema.classes`
    reading: str  # how the source was read, in a phrase
    dropped: dict[str, str]  # column -> reason
    notes: list[str]  # each dropped row and other guess, a sentence each
