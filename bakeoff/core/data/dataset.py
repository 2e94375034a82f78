"""The user's columns and labels, ready to be split. Nothing is encoded or scaled yet."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.table import Column
from bakeoff.core.numeric.arrays import Floats, Ints, Sparse
from bakeoff.core.results.options import SplitKind

if TYPE_CHECKING:
    import pandas as pd

POOL = "(other)"
UNSEEN = -1.0  # in `X`, a category that the schema lacks
MOST_NOTES = 20


class Feature(msgspec.Struct, frozen=True):
    """One source column in use."""

    name: str
    position: int  # among the source's columns, from 0
    categories: tuple[str, ...] | None = None  # None for numbers and for text
    decimal: str = "."  # the mark its numbers were written with
    unit: str = ""  # the currency or unit written in each of its cells
    text: bool = False  # sentences, which `Dataset.texts` holds
    pooled: bool = False  # its last category, POOL, stands for all rare and unseen values
    span: tuple[float, float] | None = None  # round figures that enclose its numbers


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
    points_may_group: bool | None = None  # as in `Table`; None if nothing settled a decimal mark
    sparse: bool = False


@dataclass
class Dataset:
    """`X` has a column a feature: NaN where missing, and a category or a text as its position."""

    name: str
    schema: Schema
    X: Floats | Sparse  # if sparse: all numbers, none missing, indices sorted
    y: Ints  # positions in `schema.classes`
    reading: str = ""  # how the source was read, in a phrase
    dropped: dict[str, str] = field(default_factory=dict)  # column -> reason
    notes: list[str] = field(default_factory=list)  # each dropped row and other guess
    rows: Ints | None = None  # each row's position in the source table, unless all are here
    texts: dict[int, NDArray[np.object_]] = field(default_factory=dict)  # by column of `X`
    aside: dict[str, Column] = field(default_factory=dict)  # cells that `X` lacks, such as ids
    left_out: dict[str, Column] = field(default_factory=dict)  # likewise, by the user's choice
    groups_column: str | None = None  # the name, in `aside`, of the column that --groups means
    time_column: str | None = None  # and of the one that --time means
    label_by_place: bool = False  # only its place spoke for the label
    split: SplitKind = "random"  # what must keep training and test rows apart
    groups: Ints | None = None  # each row's subject or block, from 0
    time: Floats | None = None
    test: "Dataset | None" = None  # rows of the same schema that were given to test on

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the rows as read."""
        X, digest = self.X, hashlib.sha256()
        parts = [X] if isinstance(X, np.ndarray) else [X.indptr, X.indices, X.data]
        for part in (*parts, self.y):
            digest.update(np.ascontiguousarray(part).data)
        for texts in self.texts.values():
            digest.update(msgspec.json.encode(texts.tolist()))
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
        """A copy of these rows. It shares `texts`, of which it may use only some."""
        return replace(
            self,
            X=self.X.take(rows, axis=0) if isinstance(self.X, np.ndarray) else self.X[rows],
            y=self.y[rows],
            rows=rows if self.rows is None else self.rows[rows],
            aside={},
            left_out={},
            groups=None if self.groups is None else self.groups[rows],
            time=None if self.time is None else self.time[rows],
            test=None,
        )

    def without(self, reasons: Mapping[str, str]) -> "Dataset":
        """The same rows with these features dropped, each for its reason."""
        features, dropped = self.schema.features, {**self.dropped, **reasons}
        kept = [at for at, feature in enumerate(features) if feature.name not in reasons]
        if not kept:
            raise no_feature_left(self.name, dropped)
        if len(kept) == len(features):
            return replace(self, dropped=dropped)
        return replace(
            self,
            schema=msgspec.structs.replace(self.schema, features=tuple(features[i] for i in kept)),
            X=self.X.take(kept, axis=1) if isinstance(self.X, np.ndarray) else self.X[:, kept],
            dropped=dropped,
            texts={new: self.texts[old] for new, old in enumerate(kept) if old in self.texts},
            test=self.test and self.test.without(reasons),
        )

    def frame(self, *, keep_places: bool = False) -> "pd.DataFrame":
        """The features under their own names, with categories and text as strings.

        With `keep_places`, each stands where it does among the source's columns other than the
        label, for an estimator that selects by number. A dropped column is then all 0.
        """
        import pandas as pd

        schema, X = self.schema, self.X
        if not isinstance(X, np.ndarray):
            check_size(self.name, *X.shape, " of a DataFrame")
            X = X.toarray()
        columns = {
            feature.position: (feature.name, self._cells(at, X[:, at]))
            for at, feature in enumerate(schema.features)
        }
        if keep_places:
            columns = {
                at: columns.get(at) or (f"(dropped column {at + 1})", np.zeros(len(self.y)))
                for at in range(schema.width)
                if at != schema.target_position
            }
        return pd.DataFrame(dict(columns.values()))

    def _cells(self, at: int, column: Floats) -> NDArray[Any]:
        feature = self.schema.features[at]
        if feature.text:
            words = [*self.texts[at], ""]  # vectorisers refuse NaN
        elif feature.categories is not None:
            words = [*feature.categories, np.nan, POOL]  # the last is at UNSEEN
        else:
            return column
        missing = len(words) - (1 if feature.text else 2)
        return np.array(words, object)[np.nan_to_num(column, nan=missing).astype(np.int64)]


def no_feature_left(source: str, dropped: Mapping[str, str]) -> InputError:
    reasons = listed(f"'{name}' ({reason})" for name, reason in dropped.items())
    return InputError(f"{source}: no feature is left without {reasons}; see --features")


def in_brief(notes: list[str]) -> list[str]:
    """Notes on single columns, of which a wide table may have thousands."""
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[:3], f"There are {counted(len(notes) - 3, 'more note')} on single columns."]
