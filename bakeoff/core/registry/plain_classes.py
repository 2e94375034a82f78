"""A class with `fit` and `predict`, as textbooks and students write it, as a learner."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np

from bakeoff.core.contract.learner import Epochs, Learner, Profile, Step, Steps, summary_of
from bakeoff.core.contract.models import ContractError, Predictor
from bakeoff.core.contract.parameters import parameters_of, plain
from bakeoff.core.numeric.arrays import Floats, Ints, read_only

SCORE_METHODS = ("decision_function", "net_input")
CURVES = {"updates": ("errors_",), "loss": ("cost_", "losses_")}
WEIGHT_NAMES = ("w_", "w", "weights", "weights_", "weight", "coef_", "W", "theta")
BIAS_NAMES = ("b_", "b", "bias", "bias_", "intercept_")
SEED_NAMES = ("random_state", "seed")
ROWS_VERIFIED = 200


def is_classifier(thing: object) -> bool:
    return all(callable(getattr(thing, method, None)) for method in ("fit", "predict"))


def class_learner(source: Any) -> Learner:
    """From a class, whose constructor's keywords are its parameters, or from an instance."""
    kind = source if isinstance(source, type) else type(source)
    parameters = parameters_of(kind, keyword_only=False) if source is kind else {}
    unseeded = [
        name for name in SEED_NAMES if name in parameters and parameters[name].default is None
    ]
    scorer = next((name for name in SCORE_METHODS if hasattr(kind, name)), None)

    def train(
        X: Floats, y: Floats, epochs: Epochs, *, rng: np.random.Generator, **given: Any
    ) -> Steps:
        rows, seed = next(iter(epochs)), int(rng.integers(2**31))
        ordered, signs = read_only(X[rows]), y[rows].astype(np.int64)

        def fitted(labels: Ints) -> Any:
            with seeded(seed):
                arguments = dict.fromkeys(unseeded, seed) | given
                instance = kind(**arguments) if source is kind else deepcopy(source)
                instance.fit(ordered, read_only(labels))
            return instance

        instance, negative, notes = fitted(signs), -1, []
        answers = set(np.unique(instance.predict(ordered[:ROWS_VERIFIED])).tolist())
        if 0 in answers and answers <= {0, 1}:
            recoded = fitted((signs + 1) // 2)
            if set(np.unique(recoded.predict(ordered)).tolist()) == {0, 1}:
                instance, negative = recoded, 0
                notes = ["its predict answers 0 or 1, so it was trained on those labels"]
        model = FittedInstance(instance, scorer, negative, ordered[:ROWS_VERIFIED])
        yield Step(model, stop="fitted", notes=notes, history=_history(instance))

    profile = Profile(
        name=kind.__name__.lower(),
        summary=summary_of(kind),
        parameters=parameters,
        strategy="one-vs-rest" if scorer else "one-vs-one",
        plain_class=True,
    )
    return Learner(train, profile, kind)


@contextmanager
def seeded(seed: int | tuple[int, ...]) -> Iterator[None]:
    """Seed the global generators, and put them back afterwards."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed if isinstance(seed, int) else repr(seed))
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


class FittedInstance(Predictor):
    def __init__(self, instance: Any, scorer: str | None, negative: int, sample: Floats) -> None:
        self.instance, self.scorer, self.negative = instance, scorer, negative
        self.has_scores = scorer is not None
        self.lines = _exposed_line(instance, self.classes_of(sample), sample)

    def __call__(self, X: Floats) -> Any:
        return getattr(self.instance, self.scorer)(X) if self.scorer else super().__call__(X)

    def classes_of(self, X: Floats) -> Ints:
        instance, negative = self.instance, self.negative
        answers = np.asarray(instance.predict(X))
        if answers.size != len(X):
            raise ContractError(f"predict gave {answers.size} answers for {len(X)} rows")
        answers = answers.ravel()
        # np.sign answers 0 on the boundary, and a score of 0 is +1.
        tied = (answers == 0) & (negative == -1) & (answers == -1).any()
        if (odd := answers[~(np.isin(answers, (negative, 1)) | tied)]).size:
            raise ContractError(f"predict must answer -1 or +1, not {plain(odd.tolist()[0])!r}")
        return np.asarray(answers != negative, dtype=np.int64)


def _exposed_line(instance: Any, predicted: Ints, sample: Floats) -> Floats | None:
    """Its weights and bias, if it keeps them under usual names and they explain its answers."""
    weights, bias = (_numbers(instance, names) for names in (WEIGHT_NAMES, BIAS_NAMES))
    if weights is None:
        return None
    layouts = [np.append(weights, 0.0 if bias is None else bias), np.roll(weights, -1), weights]
    for line in (layout for layout in layouts if len(layout) == sample.shape[1] + 1):
        scores = sample @ line[:-1] + line[-1]
        clear = np.abs(scores) > 1e-9 * np.abs(line).max()
        if ((scores >= 0) == predicted)[clear].all():
            return line[np.newaxis]
    return None


def _numbers(instance: Any, names: tuple[str, ...]) -> Floats | None:
    for name in names:
        value = getattr(instance, name, None)
        if isinstance(value, list | tuple | int | float | np.ndarray | np.number):
            try:
                return np.asarray(value, dtype=np.float64).ravel()
            except (TypeError, ValueError):  # the layers of a network, say
                continue
    return None


def _history(instance: Any) -> dict[str, list[float]]:
    found = {curve: _numbers(instance, names) for curve, names in CURVES.items()}
    return {curve: values.tolist() for curve, values in found.items() if values is not None}
