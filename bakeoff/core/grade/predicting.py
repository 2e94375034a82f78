"""Checks a submission's own predict against its own weights."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from bakeoff.core.grade.observing import points_around
from bakeoff.core.grade.rules import Rule
from bakeoff.core.grade.trials import Pair, Trial
from bakeoff.core.registry.faults import explain
from bakeoff.core.registry.trained import Endless, Trained

WRONG = "Its weights are right, but predict does not give the labels that they do."


def predict_fault(pair: Pair, rule: Rule, trials: Iterable[Trial]) -> str | None:
    reading = pair.handling.reading
    for trial in trials if reading else ():
        trained, points = _trained(pair, trial), points_around(trial.fold.X)
        # A method called test or evaluate may be meant for something else.
        is_meant = getattr(trained.predictor, "__name__", "").startswith(("predict", "classify"))
        try:
            if not (reading and trained.predict):
                return None
            answers = trained.predict(points).astype(np.float64)
        except Exception as error:
            return (
                f"Its weights are right, but predict fails: {explain(error)}" if is_meant else None
            )
        line = trained.line(reading)
        scores = points @ line[:-1] + line[-1]
        if np.allclose(answers, scores) and (rule.kind == "adaline" or not is_meant):
            continue
        gaps = scores - (rule.low + 1) / 2  # between 0 and 1 the boundary is at a half
        clear, negatives = np.abs(gaps) > 1e-9, {trained.form.negative, rule.low}
        if not any((answers == np.where(gaps > 0, 1, low))[clear].all() for low in negatives):
            return WRONG
    return None


def negatives_meant(pair: Pair, trial: Trial) -> list[int]:
    """The other class's label, if its predict shows it; else both, the commoner first."""
    with suppress(Exception, Endless), pair.solution.patience(trial.width):
        predict, points = _trained(pair, trial).predict, 100 * points_around(trial.fold.X)
        if predict and (answers := set(predict(points).tolist()) - {1}) in ({-1}, {0}):
            return [int(answers.pop())]
    return [-1, 0]


def _trained(pair: Pair, trial: Trial) -> Trained:
    form, epochs = pair.handling.form, trial.options.epochs
    return pair.solution.trained(form, trial.fold.X, trial.signs, trial.rate, epochs)
