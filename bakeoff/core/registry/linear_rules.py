"""Someone else's linear classifier as plain weights, so that what is scored can be saved."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from bakeoff.core.contract.models import Model, OneVsRest, Predictor, decide, lines_of
from bakeoff.core.numeric.arrays import Floats, Ints, is_sparse
from bakeoff.core.registry.anatomy import is_native
from bakeoff.core.registry.fitted_estimator import FittedEstimator
from bakeoff.core.registry.plain_classes import FittedInstance

PROBES = 300

Link: TypeAlias = Literal["softmax", "logistic"]  # from scores to probabilities


class LinearRule(Predictor):
    """Of two classes, a score of exactly 0 goes to `tie`; of more, a tie goes to the first."""

    has_scores = True
    lines: Floats

    def __init__(self, lines: Floats, tie: int = 0, link: Link | None = None) -> None:
        self.lines, self.tie, self.link = np.ascontiguousarray(lines), tie, link

    def __call__(self, X: Any) -> Floats:
        scores: Floats = X @ np.ascontiguousarray(self.lines[:, :-1]).T + self.lines[:, -1]
        return scores[:, 0] if len(self.lines) == 1 else scores

    def classes_of(self, X: Any) -> Ints:
        scores = self(X)
        if scores.ndim == 2:
            return np.asarray(scores.argmax(axis=1))
        return np.asarray(scores >= 0 if self.tie else scores > 0, dtype=np.int64)

    def probabilities(self, X: Any) -> Floats | None:
        if self.link is None:
            return None
        scores = self(X)
        logs = scores if scores.ndim == 2 else np.column_stack((-scores, scores))
        if self.link == "logistic":
            logs = -np.logaddexp(0.0, -logs)
        chances: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        return chances


def rule_of(fitted: FittedEstimator, sample: Any) -> LinearRule | None:
    """The rule, if it is all there is to the estimator. Else `fitted` is given any lines it has."""
    estimator = fitted.estimator
    if not all(hasattr(estimator, name) for name in ("coef_", "intercept_", "decision_function")):
        return None
    coef = estimator.coef_
    weights = np.atleast_2d(coef.toarray() if is_sparse(coef) else coef)
    biases = np.broadcast_to(np.ravel(estimator.intercept_), len(weights))
    if weights.shape[1] != sample.shape[1] or hasattr(sample, "iloc"):
        return None
    # libsvm gives a tie to the second class, and the rest of scikit-learn to the first.
    tie = int(hasattr(estimator, "support_vectors_"))
    rule = LinearRule(np.column_stack((weights, biases)).astype(np.float64), tie)
    if not _agree(rule(sample), fitted(sample)):
        return None
    fitted.lines, chances = rule.lines, fitted.probabilities(sample)
    for rule.link in (None, *get_args(Link)) if is_native(estimator) else ():
        if _agree(rule.probabilities(sample), chances):
            return rule
    return None


def _agree(ours: Floats | None, theirs: Floats | None) -> bool:
    if ours is None or theirs is None:
        return ours is theirs
    return ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-12)


def equal_rule(model: Model) -> LinearRule | None:
    """For a plain class, or one a class: its weights alone, if they answer just as it does."""
    members = model.members if type(model) is OneVsRest else [model]
    lines = lines_of(model) if all(type(each) is FittedInstance for each in members) else None
    if lines is None:
        return None
    rows = np.random.default_rng(0).normal(size=(PROBES, lines.shape[1] - 1))
    if len(lines) == 1 and lines[0, :-1].any():
        rows = np.vstack((rows, *_at_boundary(rows, lines[0, :-1], lines[0, -1])))
    theirs = decide(model, rows, max(len(lines), 2))[0]
    rules = (LinearRule(lines, tie) for tie in (1, 0))
    return next((rule for rule in rules if (rule.classes_of(rows) == theirs).all()), None)


def _at_boundary(rows: Floats, weights: Floats, bias: float) -> tuple[Floats, Floats]:
    """The rows moved to within a hair of it, and some rows that score exactly 0."""
    scores = rows @ weights + bias
    near = rows - np.outer(scores * (1 - 1e-6) / (weights @ weights), weights)
    used = np.flatnonzero(weights)[:PROBES]
    used = used[-bias / weights[used] * weights[used] + bias == 0]
    on = np.zeros((len(used), len(weights)))
    on[np.arange(len(used)), used] = -bias / weights[used]
    return near, on
