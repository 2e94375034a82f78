"""A class or a function, as textbooks and students write it, as a learner."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bakeoff.core.contract.learner import Epochs, Learner, Profile, Step, Steps, summary_of
from bakeoff.core.contract.models import ContractError, Linear, Predictor
from bakeoff.core.contract.parameters import Parameter, parameters_of, plain
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.registry.entries import EPOCHS, SETTINGS, Entry, Form, methods_of
from bakeoff.core.registry.names import Role, named
from bakeoff.core.registry.trained import Endless, Predict, Trained, impatience

NO_WEIGHTS = "it has no predict, and leaves no weights, one for each feature"
CURVES: tuple[Role, ...] = ("updates", "loss")
DEFAULTS: dict[Role, Any] = {  # for a setting that has none of its own
    "rate": 0.01,
    "epochs": EPOCHS,
    "iterations": EPOCHS,
    "tolerance": 1e-6,
    "seed": None,
    "shuffle": False,
    "display": False,
    "intercept": True,
    "threshold": 0.0,
}

Attempt = Callable[[Form, Floats, Floats], Trained]


def is_classifier(thing: object) -> bool:
    return all(callable(getattr(thing, method, None)) for method in ("fit", "predict"))


def class_learner(source: Any) -> Learner:
    """From a class, whose constructor's keywords are its parameters, or from an instance."""
    return entry_learner(Entry(source, "fit"))


def entry_learner(entry: Entry) -> Learner:
    parameters = _parameters(entry)
    scorer = next(iter(methods_of(entry.source, "score")), None)

    def train(
        X: Floats, y: Floats, epochs: Epochs, /, *, rng: np.random.Generator, **given: Any
    ) -> Steps:
        rows, seed = next(iter(epochs)), int(rng.integers(2**31))
        arguments = {}
        for name, parameter in parameters.items():
            declared = entry.parameters[name]
            is_ours = declared.default is declared.empty
            arguments[name] = parameter.default if is_ours else declared.default
            if entry.roles.get(name) == "seed" and arguments[name] is None:
                arguments[name] = seed

        def attempt(form: Form, X: Floats, y: Floats) -> Trained:
            with seeded(seed):
                return Trained(entry, form, X, y, {}, arguments | given)

        trained, model = _best(entry, attempt, X[rows], y[rows], scorer)
        history = {}
        for curve in CURVES:
            for name in named(trained.parts, curve):
                if name.endswith("_") and (values := trained.numbers(name)) is not None:
                    history[str(curve)] = values.tolist()
        notes = [] if trained.form.negative else ["it works with labels 0 or 1, so it got those"]
        notes += ["it has no bias, so it got a column of ones"] * trained.form.ones
        yield Step(model, stop="fitted", notes=notes, history=history)

    profile = Profile(
        name=entry.name.lower() if entry.method else entry.name.lower().replace("_", "-"),
        summary=summary_of(entry.source),
        parameters=parameters,
        strategy="one-vs-rest" if scorer or not entry.method else "one-vs-one",
        plain_class=True,
    )
    return Learner(train, profile, entry.source)


def _parameters(entry: Entry) -> dict[str, Parameter]:
    """Those that the data does not fill."""
    trainer = getattr(entry.source, entry.method) if entry.method else entry.source
    declared = parameters_of(trainer, keyword_only=False)
    declared |= parameters_of(entry.source, keyword_only=False) if entry.built else {}
    found = {}
    for name, parameter in declared.items():
        role = entry.roles.get(name)
        # A forest's n_features=10 is a setting, where a perceptron's is the data's.
        is_own = role == "width" and not parameter.required and is_classifier(entry.source)
        if name in entry.parameters and (role in (None, "threshold", *SETTINGS) or is_own):
            found[name] = (
                Parameter(DEFAULTS[role], None) if role and parameter.required else parameter
            )
    return found


def _best(
    entry: Entry, attempt: Attempt, X: Floats, y: Floats, scorer: str | None
) -> tuple[Trained, "FittedInstance"]:
    """Trained on -1 and +1 and, unless its predict shows that it wants those, on 0 and 1 too."""
    tried, errors = dict[tuple[int, bool], tuple[Trained, FittedInstance]](), list[Exception]()
    forms = [f for f in entry.forms() if not (entry.loops and _never_ends(attempt, f, X.shape[1]))]
    for form in forms or [Form()]:
        # A class keeps to the rows that it is meant for, if it can train on them.
        if (key := (form.negative, form.ones and not entry.method)) in tried:
            continue
        try:
            trained = attempt(form, X, y)
            tried[key] = trained, (model := model_of(trained, scorer))
        except Exception as error:
            errors.append(error)
            continue
        if model.signed and entry.method:
            return trained, model
    if not tried:
        raise errors[0]

    def merit(pair: tuple[Trained, FittedInstance]) -> tuple[int, bool]:
        """The rows right; and then whether it answers in the labels that it was given."""
        trained, model = pair
        right = model.classes_of(trained.sample) == trained.positive
        answers = model.predict(trained.sample) if model.predict else ()
        return int(right.sum()), trained.form.negative in answers

    return max(tried.values(), key=merit)


def _never_ends(attempt: Attempt, form: Form, width: int) -> bool:
    """Even on two rows that a line separates."""
    try:
        with impatience(True):
            attempt(form, np.outer([1.0, -1.0], np.ones(width)), np.array([1.0, -1.0]))
    except (Endless, Exception) as error:
        return isinstance(error, Endless)
    return False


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
    """It answers with its own predict or, if it has none, by its weights. It keeps no rows."""

    def __init__(
        self,
        form: Form,
        predict: Predict | None,
        score: Callable[[Any], Any] | None,
        signed: bool,  # its predict answers -1, so an answer of 0 is a tie
        lines: Floats | None = None,
    ) -> None:
        self.form, self.predict, self.score, self.signed = form, predict, score, signed
        self.lines, self.has_scores = lines, bool(score) or not predict

    def __call__(self, X: Floats) -> Any:
        if self.score:
            return self.score(self.form.rows(X))
        if self.predict or self.lines is None:
            return super().__call__(X)
        return Linear.of(self.lines)(X)

    def classes_of(self, X: Floats) -> Ints:
        if not self.predict:
            return np.asarray(np.ravel(self(X)) >= 0, dtype=np.int64)
        answers = self.predict(X)
        if (odd := answers[~np.isin(answers, (-1, 0, 1))]).size:
            raise ContractError(f"predict must answer -1 or +1, not {plain(odd.tolist()[0])!r}")
        # np.sign answers 0 on the boundary, and a score of 0 is +1.
        return np.asarray(answers >= 0 if self.signed else answers > 0, dtype=np.int64)


def model_of(trained: Trained, scorer: str | None = None) -> FittedInstance:
    predict, sample = trained.predict, trained.sample
    score = getattr(trained.instance, scorer) if scorer else None
    model = FittedInstance(trained.form, predict, score, bool(predict and -1 in predict(sample)))
    lines = [trained.line(reading) for reading in trained.readings()]
    if predict:
        predicted = model.classes_of(sample)
        lines = [w for w in lines + _without_bias(trained) if _explains(w, sample, predicted)]
    elif lines:
        lines.sort(key=lambda w: ((Linear.of(w)(sample) >= 0) != trained.positive).sum())
    else:
        raise ContractError(NO_WEIGHTS)
    model.lines = lines[0][np.newaxis] if lines else None
    return model


def _without_bias(trained: Trained) -> list[Floats]:
    found = (trained.numbers(name) for name in named(trained.parts, "weights"))
    return [np.append(w, 0.0) for w in found if w is not None and len(w) == trained.width]


def _explains(line: Floats, sample: Floats, predicted: Ints) -> bool:
    scores = sample @ line[:-1] + line[-1]
    clear = np.abs(scores) > 1e-9 * np.abs(line).max()
    return bool(((scores >= 0) == predicted)[clear].all())
