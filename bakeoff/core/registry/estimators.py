"""A scikit-learn classifier as a learner."""

import warnings
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Epochs, Learner, Profile, Step, Steps, summary_of
from bakeoff.core.contract.models import Predictor
from bakeoff.core.contract.parameters import Parameter, plain
from bakeoff.core.numeric.arrays import Floats, Ints

SCORERS = ("decision_function", "predict_proba")


def is_estimator(thing: object) -> bool:
    return hasattr(thing, "__sklearn_tags__") and hasattr(thing, "get_params")


def estimator_learner(template: Any, name: str, source: type | None = None) -> Learner:
    from sklearn.base import clone, is_regressor

    if is_regressor(template):
        raise InputError(f"{name} is a regressor, not a classifier")

    def train(
        X: Floats, y: Ints, epochs: Epochs, *, rng: np.random.Generator, **given: Any
    ) -> Steps:
        estimator = clone(template).set_params(**given)
        for key, value in estimator.get_params().items():
            if key.rpartition("__")[2] == "random_state" and value is None:
                estimator.set_params(**{key: int(rng.integers(2**31))})
        rows = next(iter(epochs))
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            try:
                estimator.fit(X[rows], y[rows])
            except ValueError as error:
                if type(error).__name__ != "InvalidParameterError":  # the class is private
                    raise
                raise InputError(f"{name}: {error}") from None
        notes = [str(warning.message).strip().partition("\n")[0] for warning in raised]
        history = {"loss": getattr(estimator, "loss_curve_", ())}
        yield Step(FittedEstimator(estimator, X, y), stop="fitted", notes=notes, history=history)

    parameters = {
        key: Parameter(plain(value), None) for key, value in template.get_params().items()
    }
    profile = Profile(
        name, summary_of(type(template)), parameters, "multiclass", plain_class=True, estimator=True
    )
    return Learner(train, profile, source or type(template))


class FittedEstimator(Predictor):
    def __init__(self, estimator: Any, X: Floats, y: Ints) -> None:
        self.estimator, self.lines = estimator, _lines(estimator, X[:100])
        self.scorer = next((name for name in SCORERS if hasattr(estimator, name)), "")
        in_pairs = getattr(estimator, "decision_function_shape", None) == "ovo" and y.max() > 1
        self.has_scores = bool(self.scorer) and not in_pairs

    def classes_of(self, X: Floats) -> Ints:
        return np.asarray(self.estimator.predict(X), dtype=np.int64)

    def __call__(self, X: Floats) -> Any:
        return getattr(self.estimator, self.scorer)(X) if self.has_scores else super().__call__(X)


def _lines(estimator: Any, sample: Floats) -> Floats | None:
    """Its weights, if they are the whole of its decision function."""
    if not all(hasattr(estimator, name) for name in ("coef_", "intercept_", "decision_function")):
        return None
    weights = np.atleast_2d(estimator.coef_)
    lines = np.column_stack((weights, np.broadcast_to(estimator.intercept_, len(weights))))
    ours = sample @ lines[:, :-1].T + lines[:, -1]
    theirs = np.reshape(estimator.decision_function(sample), (len(sample), -1))
    return lines if ours.shape == theirs.shape and np.allclose(ours, theirs) else None
