"""Makes a dataset's rows into a learner's input. All of it is fitted on training rows only."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.contract.learner import Input, Profile
from bakeoff.core.contract.models import ContractError
from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.data.limits import MAX_CELLS
from bakeoff.core.fit import encoding
from bakeoff.core.fit.scaling import rescales, scaled, scaling_of
from bakeoff.core.fit.transforms import Stage, fit_stage
from bakeoff.core.fit.words import Vocabulary, vocabulary_of
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.results.options import Options


class Needs(Struct, frozen=True):
    """What a learner asks of its rows. Learners with the same needs share them."""

    input: Input = "dense"
    non_negative: bool = False


class Preparation(Struct, frozen=True):
    """Columns -> inputs in the data's own units -> transforms -> `(input - offset) * factor`."""

    categories: list[int]  # a column: how many it has; 0 for numbers and text
    fill: list[float]  # a column: what stands in for a missing value
    offset: list[float]  # an input
    factor: list[float]  # an input; 0 silences one that never varied in training
    vocabularies: dict[int, Vocabulary] = {}  # by column
    transforms: list[Stage] = []
    sparse: bool = False  # the inputs are worked on as a sparse matrix
    needs: Needs = Needs()

    def apply(self, data: Dataset) -> Any:
        if self.needs.input == "table":
            return data.frame(keep_places=True)
        return self.scale(self.unscaled(data))

    def encode(self, data: Dataset) -> Any:
        if not isinstance(data.X, np.ndarray):
            return encoding.compact(data.X) if self.sparse else _dense(data.X)
        X = encoding.filled(data.X, self.fill)
        if self.sparse:
            return encoding.sparse_inputs(data, X, self.categories, self.vocabularies)
        return encoding.dense_inputs(X, self.categories)

    def unscaled(self, data: Dataset) -> Any:
        """What the weights multiply, in the data's own units."""
        return self.transformed(self.encode(data))

    def transformed(self, inputs: Any) -> Any:
        for stage in self.transforms:
            inputs = stage.apply(inputs)
        return inputs

    def scale(self, inputs: Any, *, in_place: bool = False) -> Any:
        if self.needs.input == "dense":
            inputs = _dense(inputs)
        rows = scaled(inputs, self.offset, self.factor, in_place=in_place)
        if self.needs.non_negative:
            return np.maximum(rows, 0.0) if isinstance(rows, np.ndarray) else rows.maximum(0)
        return rows

    @property
    def rescales(self) -> bool:
        return rescales(self.offset, self.factor)

    def in_own_units(self, lines: Floats) -> Floats:
        """Rows of weights and a bias for scaled inputs, as the same lines for unscaled ones."""
        own = lines + 0.0
        if self.rescales:
            own[:, :-1] *= self.factor
            own[:, -1] -= (own[:, :-1] * self.offset).sum(axis=1)
            own += 0.0  # no negative zeros
        return own

    @property
    def _steps(self) -> list["Stage | Preparation"]:
        """Each scales what the one before it gives."""
        return [*self.transforms, self]

    def names(self, schema: Schema) -> list[str]:
        """Of what the weights multiply."""
        names = encoding.input_names(schema.features)
        for at, vocabulary in self.vocabularies.items():
            column = f"{schema.features[at].name}: " if len(schema.features) > 1 else ""
            names += [f"{column}'{word}'" for word in vocabulary.words]
        widths = [len(step.offset) for step in self._steps[1:]]
        for stage, width in zip(self.transforms, widths, strict=True):
            names = stage.names(names, width)
        return names

    def check(self, schema: Schema) -> None:
        """Raise ValueError unless the parts fit each other and the schema, as after an edit."""
        if self.needs.input == "table":
            return
        texts = {at for at, feature in enumerate(schema.features) if feature.text}
        steps, words = self._steps, self.vocabularies.values()
        width = len(encoding.input_names(schema.features)) + sum(len(v.words) for v in words)
        if (
            self.categories != encoding.category_counts(schema.features)
            or len(self.fill) != len(self.categories)
            or any(n and not 0 <= at < n for n, at in zip(self.categories, self.fill, strict=True))
            or set(self.vocabularies) != texts
            or (texts and not self.sparse)
            or any(len(vocabulary.words) != len(vocabulary.idf) for vocabulary in words)
            or len(steps[0].offset) != width
            or any(len(step.offset) != len(step.factor) for step in steps)
        ):
            raise ValueError("its preparation does not fit its columns")


def needs_of(profile: Profile, data: Dataset, options: Options) -> Needs:
    may_choose = not (profile.estimator or options.transform)
    is_sparse = encoding.stays_sparse(data) or (may_choose and encoding.is_quicker_sparse(data))
    takes_dense = profile.input == "sparse" and not is_sparse
    return Needs("dense" if takes_dense else profile.input, profile.non_negative)


def prepare(
    data: Dataset, options: Options, needs: Needs, *, spare: bool = False
) -> tuple[Preparation, Any]:
    """Fit on training rows, and return them prepared. `spare` rows may be scaled in place."""
    if needs.input == "table":
        if options.transform:
            raise ContractError("it selects its own columns, so put the transform in its Pipeline")
        return Preparation([], [], [], [], needs=needs), data.frame(keep_places=True)
    preparation = encoder_for(data, needs)
    inputs = preparation.encode(data)
    for text in options.transform:
        stage, inputs = fit_stage(text, inputs, data.y, options.scale, options.seed)
        preparation.transforms.append(stage)
    preparation = with_scaling(preparation, inputs, options.scale)
    return preparation, preparation.scale(inputs, in_place=spare or inputs is not data.X)


def with_scaling(preparation: Preparation, inputs: Any, scale: str) -> Preparation:
    """Fitted to the end, on the training rows' inputs."""
    has_indicators = bool(any(preparation.categories) or preparation.vocabularies)
    by_column = has_indicators and not preparation.transforms
    if preparation.needs.non_negative and scale != "none":
        # Counts are left as they are. Anything else is moved to start at 0.
        scale = "none" if inputs.min() >= 0 else "minmax"
        if scale == "minmax" and not by_column:
            inputs, preparation = _dense(inputs), replace(preparation, needs=Needs("dense", True))
    if scale == "none" and not by_column:  # far quicker than lists of a million new floats
        return replace(preparation, offset=[0.0] * inputs.shape[1], factor=[1.0] * inputs.shape[1])
    offset, factor = (
        _scaling_by_column(inputs, preparation, scale) if by_column else scaling_of(inputs, scale)
    )
    return replace(preparation, offset=offset.tolist(), factor=factor.tolist())


def encoder_for(data: Dataset, needs: Needs) -> Preparation:
    """Fitted as far as `encode` needs."""
    categories, X = encoding.category_counts(data.schema.features), data.X
    fill, words = [0.0] * X.shape[1], {}
    if isinstance(X, np.ndarray):
        fill = encoding.fill_for(X, categories)
        words = {at: vocabulary_of(texts, X[:, at]) for at, texts in data.texts.items()}
    is_sparse = needs.input == "sparse" or encoding.stays_sparse(data)
    return Preparation(categories, fill, [], [], words, [], is_sparse, needs)


def _scaling_by_column(inputs: Any, preparation: Preparation, scale: str) -> tuple[Floats, Floats]:
    """Indicators and words stay as they are: scaled, a rare one would dwarf every other input."""
    counts = np.delete(preparation.categories, list(preparation.vocabularies))
    widths = np.maximum(counts, 1)
    numbers = (widths.cumsum() - widths)[counts == 0]
    offset, factor = np.zeros(inputs.shape[1]), 1.0 * (np.asarray(inputs.sum(axis=0)) != 0)
    if len(numbers):
        columns = np.ascontiguousarray(_dense(inputs[:, numbers]))
        offset[numbers], factor[numbers] = scaling_of(columns, scale)
    return offset, factor


def _dense(inputs: Any) -> Any:
    if isinstance(inputs, np.ndarray):
        return inputs
    rows, width = inputs.shape
    if rows * width > MAX_CELLS:
        raise ContractError(
            f"it needs dense rows, and {rows:,} rows of {width:,} inputs would take "
            f"{rows * width * 8 / 1e9:.1f} GB; the limit is {MAX_CELLS:,} cells"
        )
    return inputs.toarray()
