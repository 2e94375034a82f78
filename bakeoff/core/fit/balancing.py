"""Trains as if the classes were of one size."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from bakeoff.core.contract.learner import Profile
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import FOLDS, permutations

WEIGHT_NAMES = (
    "class_weight",
    "class_weights",
    "scale_pos_weight",
    "is_unbalance",
    "priors",
    "class_prior",
)
GROWTH = 2  # the repeated rows are at most this many times the rows, unless they are few
FEW_CELLS = 2_000_000

Method = Literal["none", "weights", "repeats"]


def method_for(profile: Profile, arguments: Mapping[str, Any]) -> tuple[Method, dict[str, Any]]:
    """How to balance a learner, and the arguments that it then gets."""
    own = {
        name: arguments.get(name, parameter.default)
        for name, parameter in profile.parameters.items()
        if name.rpartition("__")[2] in WEIGHT_NAMES
    }
    if profile.featureless or any(value is not None for value in own.values()):
        return "none", dict(arguments)  # weights that the user set are left alone
    keys = [name for name in own if name.endswith("class_weight") and profile.estimator]
    return "weights" if keys else "repeats", {**arguments, **dict.fromkeys(keys, "balanced")}


def balanced_rows(y: Ints, row_cells: float, most: int | None, seed: int) -> tuple[Ints, int]:
    """Row numbers with as many of each class, and how many distinct ones come first.

    Rare rows are repeated. Where that would pass the bound on memory, or a learner's limit of
    `most` rows, the common classes give up some of theirs.
    """
    sizes = np.bincount(y)
    room = min(max(GROWTH * len(y), int(FEW_CELLS / max(row_cells, 1))), most or 2**62)
    each: int = max(1, min(int(sizes.max()), room // int(np.count_nonzero(sizes))))
    shuffled = next(permutations(len(y), (seed,), FOLDS))
    by_class = np.split(shuffled[np.argsort(y[shuffled], kind="stable")], sizes.cumsum()[:-1])
    chosen = [np.resize(rows, each) for rows in by_class if len(rows)]
    counts = sizes[sizes > 0]
    first = np.sort(np.concatenate([rows[:n] for rows, n in zip(chosen, counts, strict=True)]))
    again = np.sort(np.concatenate([rows[n:] for rows, n in zip(chosen, counts, strict=True)]))
    return np.concatenate((first, again)), len(first)
