"""Looks inside scikit-learn's objects.

skops checks their types, but not the indices that compiled code follows without looking.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

# Beyond the types that skops trusts. Trees and matrices are checked below; the rest are inert.
VETTED = frozenset(
    {
        "sklearn.tree._tree.Tree",
        "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.compose._column_transformer._RemainderColsList",
        "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
        "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
        "sklearn.utils._bunch.Bunch",
        "scipy.sparse._csr.csr_array",
        "scipy.sparse._csr.csr_matrix",
        "numpy.dtype",
    }
)
TRAINING_ROWS = {"support_vectors", "fit_X", "X_train", "X", "X_fit"}


def holds_rows(objects: list[Any]) -> bool:
    return any(TRAINING_ROWS & _fields(thing).keys() for thing, _ in _within(objects, 0, set()))


def vet(objects: list[Any]) -> None:
    """Raise ValueError if predicting with these would reach outside an array."""
    for thing, width in _within(objects, 0, set()):
        if not _is_sound(thing, _fields(thing), width):
            raise ValueError(f"the parts of its {type(thing).__name__} do not fit each other")


def _is_sound(thing: Any, fields: dict[str, Any], width: int) -> bool:
    if hasattr(thing, "indptr"):
        thing.check_format(full_check=True)
    if type(thing).__name__ == "Tree":
        if not 0 < thing.node_count <= thing.capacity:
            return False
        left, right = thing.children_left, thing.children_right
        return _is_tree(left != -1, left, right, thing.feature, width)
    if type(thing).__name__ == "TreePredictor":
        nodes, sets = thing.nodes, len(thing.raw_left_cat_bitsets)
        splits = nodes["is_leaf"] == 0
        in_sets = nodes["bitset_idx"][splits & (nodes["is_categorical"] != 0)] < sets
        links = nodes["left"], nodes["right"], nodes["feature_idx"]
        return bool(in_sets.all()) and _is_tree(splits, *links, width)
    if "support_vectors" in fields and "classes" in fields:
        return _is_machine(thing, fields, width)
    if "fit_X" in fields and "classes" in fields:
        y, rows = fields["y"], fields["fit_X"]
        return bool(rows.shape == (len(y), width) and 0 <= y.min() <= y.max() < len(thing.classes_))
    if isinstance(fields.get("estimators"), np.ndarray):  # boosting does not ask its trees
        return all(tree.n_features_in_ == width for tree in thing.estimators_.flat)
    return True


def _is_tree(splits: Any, left: Any, right: Any, feature: Any, width: int) -> bool:
    """Each split reads a column that exists, and leads on to later nodes, so that none loops."""
    at, children = np.flatnonzero(splits), np.array([left[splits], right[splits]])
    columns = feature[splits]
    onward = (children > at) & (children < len(splits))
    return bool(len(splits) and onward.all() and ((columns >= 0) & (columns < width)).all())


def _is_machine(machine: Any, fields: dict[str, Any], width: int) -> bool:
    counts, classes = fields["n_support"], len(machine.classes_)
    rows, pairs = counts.sum(), classes * (classes - 1) // 2
    shapes: dict[str, list[tuple[Any, ...]]] = {
        "n_support": [(classes,)],
        "support": [(rows,)],
        "support_vectors": [(rows, width), *([(0, 0)] if machine.kernel == "precomputed" else [])],
        "dual_coef": [(classes - 1, rows)],
        "intercept": [(pairs,)],
        "probA": [(pairs,), (0,)],
        "probB": [fields["probA"].shape],
    }
    found = ((name.strip("_"), value) for name, value in vars(machine).items())
    return counts.min() >= 0 and all(v.shape in shapes[n] for n, v in found if n in shapes)


def _fields(thing: Any) -> dict[str, Any]:
    return {name.strip("_"): value for name, value in getattr(thing, "__dict__", {}).items()}


def _within(thing: Any, width: int, seen: set[tuple[int, int]]) -> Iterator[tuple[Any, int]]:
    """Every object inside, with the number of columns that the nearest estimator checks for."""
    if isinstance(thing, str | int | float | type | None) or (id(thing), width) in seen:
        return
    seen.add((id(thing), width))
    if isinstance(thing, np.ndarray):
        members = list(thing.flat) if thing.dtype == object else []
    elif isinstance(thing, list | tuple | dict):
        members = list(thing.values() if isinstance(thing, dict) else thing)
    else:
        members = list(getattr(thing, "__dict__", {}).values())
        width = _fields(thing).get("n_features_in", width)
        yield thing, width
    for member in members:
        yield from _within(member, width, seen)
