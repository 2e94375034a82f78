# mypy: allow-subclassing-any, allow-untyped-decorators
"""Any learner as a scikit-learn estimator."""

import math
import pickle
from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from bakeoff.core.commands.settings import make_options
from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.contract.learner import Learner
from bakeoff.core.contract.models import Linear, decide
from bakeoff.core.contract.parameters import bind, parse_spec
from bakeoff.core.data.dataset import Schema
from bakeoff.core.fit.encoding import compact
from bakeoff.core.fit.fitting import fit
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.preparation import Needs, Preparation, with_scaling
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.numeric.columns import scaled_blocks
from bakeoff.core.numeric.orders import Order
from bakeoff.core.registry.loading import as_learner
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.state import fresh_copy
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.options import Scale

OWN_PARAMETERS = ("learner", "epochs", "order", "scale", "tol", "seed")
AS_ROWS = {"dtype": np.float64, "order": "C", "accept_sparse": "csr"}


class Classifier(ClassifierMixin, BaseEstimator):
    """`Classifier("pocket:eta=0.1")`, or with the learner's parameters as keywords.

    It trains exactly as `bakeoff train` does. After `fit` it has `classes_`, `n_iter_` and `stop_`;
    where the model is linear, also `coef_` and `intercept_`, in the data's own units.
    """

    def __init__(
        self,
        learner: Any = "perceptron",
        *,
        epochs: int = 50,
        order: Order = "shuffle",
        scale: Scale = "standard",
        tol: float | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> None:
        self.learner = learner
        self.epochs = epochs
        self.order = order
        self.scale = scale
        self.tol = tol
        self.seed = seed
        self._parameters = parameters

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OWN_PARAMETERS} | self._parameters

    def set_params(self, **parameters: Any) -> Self:
        """The learner's own are set as `eta` or as `learner__eta`, and checked by `fit`."""
        for name, value in parameters.items():
            if name in OWN_PARAMETERS:
                setattr(self, name, value)
            else:
                self._parameters = self._parameters | {name.removeprefix("learner__"): value}
        return self

    def fit(self, X: Any, y: Any) -> Self:
        options = make_options({name: getattr(self, name) for name in OWN_PARAMETERS[1:]})
        learner, arguments = self._learner()
        X, codes = self._validated(X, y)
        profile, is_sparse = learner.profile, not isinstance(X, np.ndarray)
        if profile.max_rows and len(codes) > profile.max_rows:
            raise InputError(
                f"{profile.name} takes at most {profile.max_rows:,} rows, not {len(codes):,}"
            )
        needs = Needs("sparse" if profile.input == "sparse" else "dense", profile.non_negative)
        with kernels.compiling(), np.errstate(all="ignore"):
            unscaled = Preparation([], [], [], [], sparse=is_sparse, needs=needs)
            preparation = with_scaling(unscaled, X, options.scale)
            schema = Schema((), "y", 0, tuple(map(str, self.classes_)), X.shape[1], False)
            inputs = preparation.scale(X)
            inputs = read_only(inputs.view()) if isinstance(inputs, np.ndarray) else inputs
            fold = Fold(schema, preparation, inputs, codes, None, codes[:0])
            done = fit(Job(learner, arguments, fold, options, (options.seed, 0)), curves=False)
        if done.diverged:
            cure = "lower the learning rate, or scale the data"
            raise ValueError(f"{self.learner} {done.diverged}; {cure}")
        self._fitted, self.n_iter_, self.stop_ = done.fitted, done.epochs, done.run.stop
        for name in ("coef_", "intercept_"):
            self.__dict__.pop(name, None)
        if (own := done.fitted.own_lines()) is not None:
            self.coef_, self.intercept_ = own[:, :-1], own[:, -1]
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A plugin's model may be a lambda, which only cloudpickle can write."""
        import cloudpickle

        return _unpickled, (type(self), cloudpickle.dumps(vars(self)))

    def _learner(self) -> tuple[Learner, dict[str, Any]]:
        if isinstance(self.learner, str):
            name, settings = parse_spec(self.learner)
            learner = _named(name).load()
        else:
            learner, settings = as_learner(fresh_copy(self.learner)), {}
        profile = learner.profile
        return learner, bind(profile.name, profile.parameters, settings | self._parameters)

    def _validated(self, X: Any, y: Any) -> tuple[Any, Ints]:
        # scikit-learn's checks take longer than a small fit, so plainly valid arrays skip them.
        plain_y = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iubfU"
        if plain_y and _is_plain(X) and len(X) == len(y) and math.isfinite(np.vdot(X, X)):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            X, y = validate_data(self, X, y, **AS_ROWS)
            X = X if isinstance(X, np.ndarray) else compact(X)
            check_classification_targets(y)
        classes = _distinct(y)
        if classes.dtype.kind == "f" and not all(label.is_integer() for label in classes.tolist()):
            check_classification_targets(check_array(y, ensure_2d=False, input_name="y"))
        if len(classes) < 2:
            raise InputError(f"y has {counted(len(classes), 'class')}; it takes two or more")
        self.classes_ = classes
        codes = (y == classes[1]).astype(np.int64) if len(classes) == 2 else classes.searchsorted(y)
        return X, codes

    def _decide(self, X: Any) -> tuple[Ints, Floats | None]:
        check_is_fitted(self)
        # A linear model turns any NaN or infinity into a score that is not finite.
        unchecked = (
            hasattr(self, "coef_")
            and not hasattr(self, "feature_names_in_")
            and _is_plain(X)
            and X.shape[1] == self.n_features_in_
        )
        if not unchecked:
            X = self._rows(X)
        with kernels.compiling(), np.errstate(all="ignore"):
            if (
                isinstance(self._fitted.model, Linear)
                and isinstance(X, np.ndarray)
                and len(self.classes_) == 2
                and self._fitted.preparation.rescales
            ):
                predicted, scores = decide(self._scale_and_score, X, 2)
            else:
                predicted, scores = decide(
                    self._fitted.model, self._fitted.preparation.scale(X), len(self.classes_)
                )
        if unchecked and (scores is None or not np.isfinite(scores).all()):
            validate_data(self, X, reset=False)
        return predicted, scores

    def _rows(self, X: Any) -> Any:
        X = validate_data(self, X, reset=False, **AS_ROWS)
        if isinstance(X, np.ndarray):
            return X
        # Sparse rows cannot be shifted, as the dense rows of training were.
        return compact(X) if self._fitted.preparation.sparse else X.toarray()

    def _scale_and_score(self, X: Floats) -> Floats:
        """Without a scaled copy of `X`, which would take longer than the scoring."""
        offset, factor = (
            np.array(self._fitted.preparation.offset),
            np.array(self._fitted.preparation.factor),
        )
        return np.concatenate(
            [self._fitted.model(rows) for rows in scaled_blocks(X, offset, factor)]
        )

    def predict(self, X: Any) -> Any:
        predicted = self._decide(X)[0]
        return self.classes_.take(predicted)

    def decision_function(self, X: Any) -> Floats:
        """The scores. A learner without any gives +1 to the class it picks, and -1 otherwise."""
        predicted, scores = self._decide(X)
        if scores is not None:
            return scores
        signs: Floats = 2.0 * (predicted[:, np.newaxis] == np.arange(len(self.classes_))) - 1.0
        return signs[:, 1] if len(self.classes_) == 2 else signs

    def _has_probabilities(self) -> bool:
        learner = self._learner()[0]
        is_estimator = learner.profile.estimator and hasattr(learner.source, "predict_proba")
        return learner.profile.log_odds or is_estimator

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`, from a learner that has probabilities."""
        check_is_fitted(self)
        with kernels.compiling(), np.errstate(all="ignore"):
            inputs = self._fitted.preparation.scale(self._rows(X))
            chances = self._fitted.answers_to(inputs).probabilities
        if chances is None:
            raise InputError(f"{self.learner} gives no probabilities with these parameters")
        return chances

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_iter_")


@lru_cache(maxsize=64)
def _named(name: str) -> LearnerSpec:
    spec = Registry(Workers(None)).find_learner(name)
    if spec.failure:
        raise InputError(spec.failure.reason)
    return spec


def _unpickled(kind: type[Classifier], state: bytes) -> Classifier:
    classifier = kind.__new__(kind)
    classifier.__dict__.update(pickle.loads(state))
    return classifier


def _is_plain(X: Any) -> bool:
    is_matrix = type(X) is np.ndarray and X.ndim == 2 and X.size > 0
    return bool(is_matrix and X.dtype == np.float64 and X.flags.c_contiguous)


def _distinct(y: Any) -> Any:
    """Sorted. Two numeric classes, the usual case, need no sort."""
    if y.dtype.kind in "iubf":
        low, high = y.min(), y.max()
        if np.count_nonzero(y == low) + np.count_nonzero(y == high) == len(y):
            return np.array([low, high])
    return np.unique(y)
