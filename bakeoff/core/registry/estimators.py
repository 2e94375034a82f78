"""A scikit-learn classifier as a learner."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.contract.learner import Epochs, Learner, Profile, Step, Steps, summary_of
from bakeoff.core.contract.models import ContractError, Predictor
from bakeoff.core.contract.parameters import Parameter, plain
from bakeoff.core.numeric.arrays import Ints, is_sparse
from bakeoff.core.registry import anatomy
from bakeoff.core.registry.fitted_estimator import FittedEstimator, Reordered, rows_of
from bakeoff.core.registry.hushing import hushed
from bakeoff.core.registry.linear_rules import rule_of
from bakeoff.core.registry.plain_classes import seeded

ROWS_VERIFIED = 100
RELATIVE_GAMMA = re.compile(r"scale([*/])([1-9]\d*(?:\.\d+)?)")

_generators = threading.RLock()


def is_estimator(thing: object) -> bool:
    return hasattr(thing, "__sklearn_tags__") and hasattr(thing, "get_params")


def estimator_learner(template: Any, name: str, source: type | None = None) -> Learner:
    from sklearn.base import clone

    if (kind := getattr(anatomy.tags(template), "estimator_type", None)) not in (
        None,
        "classifier",
    ):
        raise InputError(f"{name} is not a classifier: its kind is {kind.replace('_', ' ')}")

    def train(
        X: Any,
        y: Ints,
        epochs: Epochs,
        *,
        rng: np.random.Generator,
        class_names: Sequence[Any],
        **given: Any,
    ) -> Steps:
        estimator, rows = clone(template).set_params(**given), next(iter(epochs))
        sparse = is_sparse(X) and anatomy.input_of(estimator) == "sparse"
        X, y = rows_of(X.toarray() if is_sparse(X) and not sparse else X, rows), y[rows]
        estimator.set_params(**_settings(estimator, X, rng))
        if anatomy.reads_text(estimator) and hasattr(X, "iloc"):
            _give_text(estimator, X)
        native = anatomy.is_native(estimator)
        with hushed() as notes, _global_seed(estimator, native, rng):
            try:
                fitted, codes = _fit(estimator, X, y, class_names, native)
            except ValueError as error:
                if type(error).__name__ != "InvalidParameterError":  # the class is private
                    raise
                raise InputError(f"{name}: {error}") from None
        model: Predictor = rule_of(fitted, rows_of(X, slice(ROWS_VERIFIED))) or fitted
        if (np.diff(codes) < 0).any():
            model = Reordered(model, codes)
        history = {"loss": getattr(fitted.estimator, "loss_curve_", ())}
        yield Step(model, stop="fitted", notes=notes, history=history)

    profile = Profile(
        name,
        summary_of(type(template)),
        {key: Parameter(plain(value), None) for key, value in template.get_params().items()},
        "multiclass",
        plain_class=True,
        input=anatomy.input_of(template),
        non_negative=anatomy.needs_non_negative(template),
        estimator=True,
    )
    return Learner(train, profile, source or type(template))


def _settings(estimator: Any, X: Any, rng: np.random.Generator) -> dict[str, Any]:
    """The parameters that bakeoff sets for each fit."""
    given, settings = estimator.get_params(), dict[str, Any]()
    for key, value in given.items():
        owner, _, own = key.rpartition("__")
        if own == "random_state" and value is None:
            settings[key] = int(rng.integers(2**31))
        elif own == "decision_function_shape" and "final_estimator" not in given:
            settings[key] = "ovr"  # the same answers, but a score a class and not one a pair
        elif own == "n_jobs" and anatomy.library_of(given.get(owner, estimator)) == "lightgbm":
            # By default it ignores the limit on threads, and prints a line for each tree.
            settings[key] = value or 0
            if not any("verbos" in other for other in given):
                settings[key.replace(own, "verbose")] = -1
    if found := RELATIVE_GAMMA.fullmatch(str(given.get("gamma"))):
        variance = (X.multiply(X).mean() - X.mean() ** 2) if is_sparse(X) else X.var()
        factor = float(found[2]) if found[1] == "*" else 1 / float(found[2])
        settings["gamma"] = float(factor / (X.shape[1] * variance or 1.0))
    return settings


@contextmanager
def _global_seed(estimator: Any, native: bool, rng: np.random.Generator) -> Iterator[None]:
    """One without a seed of its own may draw from the global generators, which threads share."""
    if native or "random_state" in estimator.get_params():
        yield
    else:
        with _generators, seeded(int(rng.integers(2**31))):
            yield


def _give_text(pipeline: Any, table: Any) -> None:
    """Have its vectoriser read the table's one column of text."""
    from sklearn.compose import make_column_transformer

    columns = list(table.select_dtypes(exclude="number"))
    if len(columns) != 1:
        raise ContractError(
            f"its vectoriser reads one column of text, and the data has {len(columns)}; "
            "choose one with a ColumnTransformer"
        )
    name, vectoriser = pipeline.steps[0]
    pipeline.steps[0] = name, make_column_transformer((vectoriser, columns[0]), sparse_threshold=1)


def _fit(
    estimator: Any, X: Any, y: Ints, names: Sequence[Any], native: bool
) -> tuple[FittedEstimator, Ints]:
    """On the user's labels or, if it refuses them, on 0, 1, 2... With each sorted label's class."""
    from sklearn.base import clone

    labels, numbers = _label_array(names), np.arange(len(names))
    weights = _class_weights(estimator, names)
    codes, is_plain = labels.argsort(), labels.tolist() == numbers.tolist()
    # scikit-learn looks up the weight of a class such as '007' under the number 7.
    if labels.dtype.kind != "U" or not native or not _is_weighted_numerals(estimator, names):
        with nullcontext() if native or is_plain else suppress(Exception):
            own = estimator if native else clone(estimator)
            own.set_params(**_keyed(weights, labels)).fit(X, labels[y])
            fitted = FittedEstimator(own, labels[codes], is_sparse(X))
            if not (native or is_plain):
                _require_own_labels(fitted, rows_of(X, slice(ROWS_VERIFIED)))
            return fitted, codes
    estimator.set_params(**_keyed(weights, numbers)).fit(X, y)
    return FittedEstimator(estimator, numbers, is_sparse(X)), numbers


def _label_array(names: Sequence[Any]) -> Any:
    labels = np.array(names)
    # Fractions would be taken for a regression's targets.
    return labels if labels.dtype.kind in "biU" else np.array([str(name) for name in names])


def _is_weighted_numerals(estimator: Any, names: Sequence[Any]) -> bool:
    weighted = any(k.endswith("class_weight") and v for k, v in estimator.get_params().items())
    return weighted and any(str(name).lstrip("+-").isdecimal() for name in names)


def _class_weights(estimator: Any, names: Sequence[Any]) -> dict[str, list[float]]:
    """Each dict of class weights among its parameters, as a weight for each class in turn."""
    found, final = {}, anatomy.last_step(estimator)
    for key, value in estimator.get_params().items():
        # Within an ensemble they name whatever labels the ensemble passes on.
        is_final = value is getattr(final, "class_weight", None)
        if key.endswith("class_weight") and isinstance(value, dict) and is_final:
            weights = {str(label): weight for label, weight in value.items()} | value
            unknown = [k for k in value if k not in names and str(k) not in map(str, names)]
            unweighted = [n for n in names if n not in weights and str(n) not in weights]
            if unknown and unweighted:  # else a class is only missing from this training set
                known = listed(map(repr, names))
                raise InputError(f"{key} names the class {unknown[0]!r}; the classes are {known}")
            found[key] = [weights.get(name, weights.get(str(name), 1.0)) for name in names]
    return found


def _keyed(weights: dict[str, list[float]], labels: Any) -> dict[str, Any]:
    return {key: dict(zip(labels.tolist(), each, strict=True)) for key, each in weights.items()}


def _require_own_labels(fitted: FittedEstimator, sample: Any) -> None:
    """One that was written for 0 and 1 may train on 1 and 2 without a word, and always say 1."""
    answers = fitted.classes_of(sample)
    if np.ptp(answers) == 0 and fitted.labels[answers[0]] in (0, 1):
        raise ContractError("it may not know these labels")
