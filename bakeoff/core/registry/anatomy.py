"""What an estimator is made of, and so what input it needs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bakeoff.core.contract.learner import Input
from bakeoff.core.registry.libraries import SKLEARN, top_of

COLUMN_PARAMETERS = ("categorical_features", "cat_features")


def library_of(thing: object) -> str:
    return top_of(type(thing).__module__)


def tags(estimator: Any) -> Any:
    """None for one that predates them."""
    with suppress(Exception):
        return estimator.__sklearn_tags__()


def parts(estimator: Any) -> Iterator[Any]:
    """The estimator, and those within it."""
    yield estimator
    for value in estimator.get_params().values():
        if hasattr(value, "get_params") and not isinstance(value, type):
            yield value


def last_step(estimator: Any) -> Any:
    while type(estimator).__name__ == "Pipeline":
        estimator = estimator[-1]
    return estimator


def is_native(estimator: Any) -> bool:
    """Whether all of it that classifies is scikit-learn's own, and so keeps its conventions."""
    return all(library_of(p) == SKLEARN for p in parts(estimator) if not hasattr(p, "transform"))


def input_of(estimator: Any) -> Input:
    if any(map(_selects_columns, parts(estimator))):
        return "table"
    return "sparse" if _takes(estimator, "sparse") else "dense"


def needs_non_negative(estimator: Any) -> bool:
    return input_of(estimator) != "table" and any(
        _takes(part, "positive_only") or _name(getattr(part, "score_func", None)) == "chi2"
        for part in parts(estimator)
    )


def reads_text(estimator: Any) -> bool:
    """Whether it is a Pipeline that begins with a vectoriser, which takes one column of text."""
    first = estimator[0] if type(estimator).__name__ == "Pipeline" else None
    return _takes(first, "string") and not _takes(first, "two_d_array")


def _selects_columns(part: Any) -> bool:
    """By name or by number; or it begins by encoding categories itself."""
    if any(base.__name__ == "ColumnTransformer" for base in type(part).__mro__):
        return True
    if type(part).__name__ == "Pipeline":
        return reads_text(part) or (
            hasattr(part[0], "transform") and _takes(part[0], "categorical")
        )
    chosen = (part.get_params(deep=False).get(name) for name in COLUMN_PARAMETERS)
    return any(columns is not None and not isinstance(columns, str) for columns in chosen)


def _takes(part: Any, tag: str) -> bool:
    return bool(getattr(getattr(tags(part), "input_tags", None), tag, False))


def _name(function: object) -> str:
    return getattr(function, "__name__", "")
