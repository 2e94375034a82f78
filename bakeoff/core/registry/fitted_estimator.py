"""A trained scikit-learn classifier as a model."""

import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np

from bakeoff.core.contract.models import ContractError, Predictor, scores_of
from bakeoff.core.contract.parameters import plain
from bakeoff.core.numeric.arrays import Floats, Ints, is_sparse
from bakeoff.core.registry.anatomy import last_step, library_of
from bakeoff.core.registry.hushing import hushed
from bakeoff.core.registry.libraries import SKLEARN

SCORERS = ("decision_function", "predict_proba")
# These are slow to ask, and answer with the first of the likeliest classes: one pass gives all.
LIKELIEST = {
    (SKLEARN, "BaggingClassifier"),
    (SKLEARN, "DecisionTreeClassifier"),
    (SKLEARN, "ExtraTreesClassifier"),
    (SKLEARN, "GaussianNB"),
    (SKLEARN, "HistGradientBoostingClassifier"),
    (SKLEARN, "KNeighborsClassifier"),
    (SKLEARN, "MLPClassifier"),
    (SKLEARN, "RandomForestClassifier"),
    ("lightgbm", "LGBMClassifier"),
    ("xgboost", "XGBClassifier"),
}
VOTING_IN_PAIRS = {(SKLEARN, "SVC"), (SKLEARN, "NuSVC")}


def rows_of(X: Any, rows: Ints | slice) -> Any:
    """Of an array, a sparse matrix or a DataFrame."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


class FittedEstimator(Predictor):
    """`labels` are those that it was trained on, sorted. It took `sparse` rows, or dense ones."""

    def __init__(self, estimator: Any, labels: Any, sparse: bool) -> None:
        self.estimator, self.labels, self.sparse = estimator, np.asarray(labels), sparse
        final = last_step(estimator)
        kind = library_of(final), type(final).__name__
        self._likeliest = kind in LIKELIEST
        self._votes = kind in VOTING_IN_PAIRS and not final.break_ties
        scorers = SCORERS[::-1] if self._likeliest else SCORERS
        self.scorer = next((name for name in scorers if hasattr(estimator, name)), "")
        self.has_scores = bool(self.scorer)
        self._latest: tuple[Any, dict[str, Any]] = (lambda: None, {})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.estimator, self.labels, self.sparse)

    def classes_of(self, X: Any) -> Ints:
        """Scores and probabilities that are asked for next, for the same rows, reuse its work."""
        self._latest = weakref.ref(X), {}
        if self._likeliest or self._votes:
            scores = self._ask(self.scorer, X)
            if scores.ndim == 1:
                return np.asarray(scores >= 0, dtype=np.int64)
            # An SVC's score is its class's votes, give or take a third.
            return np.asarray((scores.round() if self._votes else scores).argmax(axis=1))
        return self._positions(self._ask("predict", X))

    def __call__(self, X: Any) -> Any:
        return self._ask(self.scorer, X) if self.scorer else super().__call__(X)

    def probabilities(self, X: Any) -> Floats | None:
        if not hasattr(self.estimator, "predict_proba"):
            return None
        return np.asarray(self._ask("predict_proba", X), dtype=np.float64)

    def stages(self, X: Any) -> Iterator[Ints] | None:
        """The classes after each round of boosting."""
        final = last_step(self.estimator)
        if not hasattr(final, "staged_predict"):
            return None
        return self._stages(self._as_trained(X), final)

    def _stages(self, X: Any, final: Any) -> Iterator[Ints]:
        with hushed():
            part = self.estimator
            while part is not final:
                X, part = part[:-1].transform(X) if len(part) > 1 else X, part[-1]
            yield from map(self._positions, final.staged_predict(X))

    def _ask(self, method: str, X: Any) -> Any:
        rows, answers = self._latest
        answers = answers if rows() is X else {}
        if method not in answers:
            with hushed():
                answers[method] = np.asarray(getattr(self.estimator, method)(self._as_trained(X)))
        return answers[method]

    def _as_trained(self, X: Any) -> Any:
        """To XGBoost, a sparse matrix's zeros are missing values, and an array's are not."""
        if is_sparse(X) == self.sparse:
            return X
        from scipy.sparse import csr_array

        return csr_array(X) if self.sparse else X.toarray()

    def _positions(self, answers: Any) -> Ints:
        answers = np.ravel(answers)
        answers = answers.astype(str) if self.labels.dtype.kind == "U" else answers
        positions: Ints = self.labels.searchsorted(answers).clip(max=len(self.labels) - 1)
        if (odd := answers[self.labels[positions] != answers]).size:
            raise ContractError(f"predict answered {plain(odd.tolist()[0])!r}, which is no class")
        return positions


class Reordered(Predictor):
    """A model whose class number i is the dataset's `codes[i]`, as after --positive."""

    def __init__(self, model: Predictor, codes: Ints) -> None:
        self.model, self.codes, self.has_scores = model, codes, model.has_scores
        self._columns = codes.argsort()
        if model.lines is not None:
            self.lines = model.lines[self._columns] if len(model.lines) > 1 else -model.lines

    def classes_of(self, X: Any) -> Ints:
        return self.codes[self.model.classes_of(X)]

    def __call__(self, X: Any) -> Any:
        if not self.has_scores:
            return super().__call__(X)
        scores = scores_of(self.model, X, len(self.codes))
        return scores[:, self._columns] if scores.ndim == 2 else -scores

    def probabilities(self, X: Any) -> Floats | None:
        chances = self.model.probabilities(X)
        return None if chances is None else chances[:, self._columns]

    def stages(self, X: Any) -> Iterator[Ints] | None:
        stages = self.model.stages(X) if isinstance(self.model, FittedEstimator) else None
        return None if stages is None else (self.codes[each] for each in stages)
