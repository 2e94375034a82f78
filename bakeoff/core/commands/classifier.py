# mypy: allow-subclassing-any
"""Any learner as a scikit-learn estimator."""

import math
from functools import lru_cache
from typing import Any, Self

import numpy as np

from bakeoff.core.commands.settings import make_options
from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.contract.learner import Learner
from bakeoff.core.contract.models import Linear, Model, decide, lines_of
from bakeoff.core.contract.parameters import bind, parse_spec
from bakeoff.core.fit import divergence
from bakeoff.core.fit.preparation import Preparation
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.numeric.columns import scaled_blocks, scaling
from bakeoff.core.numeric.orders import Order, Orders
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.loading import as_learner
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.options import Options, Scale

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ImportError("bakeoff.Classifier needs scikit-learn: pip install scikit-learn") from error

OWN_PARAMETERS = ("learner", "epochs", "order", "scale", "tol", "seed")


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
        if (limit := learner.profile.max_rows) and len(X) > limit:
            raise InputError(f"{learner.profile.name} takes at most {limit:,} rows, not {len(X):,}")
        with kernels.compiled(), np.errstate(all="ignore"):
            offset, factor = scaling(X, options.scale)
            self._preparation = Preparation([], [], offset.tolist(), factor.tolist())
            inputs, seed = read_only(self._preparation.scale(X).view()), (options.seed, 0)
            orders = Orders(len(X), options.epochs, options.order, seed)
            training = Training(learner, arguments, inputs, codes, len(self.classes_), orders, seed)
            self._model = self._train(training, options)
        self.n_iter_ = training.epochs
        for name in ("coef_", "intercept_"):
            self.__dict__.pop(name, None)
        if (lines := lines_of(self._model)) is not None:
            own = self._preparation.in_own_units(lines)
            self.coef_, self.intercept_ = own[:, :-1], own[:, -1]
        return self

    def _learner(self) -> tuple[Learner, dict[str, Any]]:
        if isinstance(self.learner, str):
            name, settings = parse_spec(self.learner)
            learner = _named(name)
        else:
            learner, settings = as_learner(self.learner), {}
        profile = learner.profile
        return learner, bind(profile.name, profile.parameters, settings | self._parameters)

    def _validated(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        # scikit-learn's checks take longer than a small fit, so plainly valid arrays skip them.
        plain_y = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iubfU"
        if plain_y and _is_plain(X) and len(X) == len(y) and math.isfinite(np.vdot(X, X)):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            X, y = validate_data(self, X, y, dtype=np.float64, order="C")
            check_classification_targets(y)
        classes = _distinct(y)
        if classes.dtype.kind == "f" and not all(label.is_integer() for label in classes.tolist()):
            check_classification_targets(check_array(y, ensure_2d=False, input_name="y"))
        if len(classes) < 2:
            raise InputError(f"y has {counted(len(classes), 'class')}; it takes two or more")
        self.classes_ = classes
        codes = (y == classes[1]).astype(np.int64) if len(classes) == 2 else classes.searchsorted(y)
        return X, codes

    def _train(self, training: Training, options: Options) -> Model:
        """No curves are drawn, so the loss is computed only where a decision hangs on it."""
        losses: list[float] = []

        def note_loss(model: Model) -> None:
            needs_scores = any(callable(step.loss) for step in training.steps)
            scores = decide(model, training.X, training.classes)[1] if needs_scores else None
            if (loss := training.loss(scores)) is not None:
                losses.append(loss)

        settled = False
        for model in training:
            if options.tol is not None:
                note_loss(model)
                if settled := divergence.has_settled(losses, options.tol):
                    break
        if options.tol is None:
            note_loss(model)
        untrained = training.untrained_loss() if losses else None
        scores = decide(model, training.X[:1], training.classes)[1]
        if (losses and divergence.ended_diverging(losses, untrained)) or not (
            scores is None or np.isfinite(scores).all()
        ):
            story = divergence.describe(losses, untrained, training.epochs)
            raise ValueError(f"{self.learner} {story}; lower the learning rate, or scale the data")
        self.stop_ = "converged" if settled else training.stop
        return model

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
            X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        with kernels.compiled(), np.errstate(all="ignore"):
            if (
                isinstance(self._model, Linear)
                and len(self.classes_) == 2
                and self._preparation.rescales
            ):
                predicted, scores = decide(self._scale_and_score, X, 2)
            else:
                predicted, scores = decide(
                    self._model, self._preparation.scale(X), len(self.classes_)
                )
        if unchecked and (scores is None or not np.isfinite(scores).all()):
            validate_data(self, X, reset=False)
        return predicted, scores

    def _scale_and_score(self, X: Floats) -> Floats:
        """Without a scaled copy of `X`, which would take longer than the scoring."""
        offset, factor = np.array(self._preparation.offset), np.array(self._preparation.factor)
        return np.concatenate([self._model(rows) for rows in scaled_blocks(X, offset, factor)])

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

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_iter_")


@lru_cache(maxsize=64)
def _named(name: str) -> Learner:
    entry = Registry(Workers(None)).find_learner(name)
    if isinstance(entry, Failure):
        raise InputError(entry.reason)
    return entry.learner()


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
