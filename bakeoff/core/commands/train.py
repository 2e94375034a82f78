"""`train`: one learner on all rows."""

import numpy as np
from msgspec import structs

from bakeoff.core.commands.comparison import admitted, run_heat
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.fit.folds import whole_fold
from bakeoff.core.fit.preparation import input_names
from bakeoff.core.fit.saving import model_file
from bakeoff.core.numeric.arrays import Floats, finite
from bakeoff.core.registry.choosing import DEFAULT_LEARNERS, choose, swept
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import DataSummary, Document, LearnerResult, Run
from bakeoff.core.results.storage import write_atomically
from bakeoff.core.stats import separability
from bakeoff.core.study.sources import open_supply
from bakeoff.core.study.splitters import Splitter


def train(session: Session) -> Document:
    if len(session.options.data) != 1:
        raise InputError("train takes one dataset, such as a file or iris-subset")
    spec, save = _one_learner(session), session.destination.save
    animating = any(path.lower().endswith(".gif") for path in session.destination.out)
    session.options = structs.replace(
        session.options,
        **dict.fromkeys(("cv", "repeats", "test_size", "test")),
        train_only=False,
        redraw=False,
        trace=session.options.trace or animating,
    )
    options = structs.replace(session.options, train_only=True)
    supply = open_supply(options.data[0], options, session.registry)
    splitter = Splitter(supply.data, options)
    admitted([spec], splitter)
    if animating and (width := len(input_names(supply.data.schema.features))) != 2:
        raise InputError(f"a GIF shows two features, not {width}; choose them with --features")
    document = session.document("train", [])
    heat = run_heat(session, document, supply, splitter, [spec], keep=bool(save))
    summary, (result,) = heat.summary, heat.results
    fold = whole_fold(supply.data, options)
    inputs = fold.preparation.encode(supply.data.X)
    separability.examine(summary, inputs, fold.X, fold.y)
    if result.status != "ok":
        document.notes += [f"{save} was not written: there is no model to save."] if save else []
        return session.finished(document)
    if isinstance(result.runs[0].bias, float):
        result.runs[0].margin = _margin(result.runs[0], inputs, 2.0 * fold.y - 1.0)
    _explain_budget(result, summary, options.epochs)
    if save:
        outcome = heat.race.tallies[0].outcomes[0]
        saved = model_file(outcome.fitted, spec.label, options) if outcome.fitted else outcome.saved
        if saved is None:
            raise InputError(f"{spec.label} cannot be saved: its model is not linear")
        write_atomically(save, saved)
        document.notes.append(f"The model is saved in {save}.")
    return session.finished(document)


def _one_learner(session: Session) -> LearnerSpec:
    options, registry = session.options, session.registry
    names = options.learners or registry.file_learners or DEFAULT_LEARNERS[:1]
    specs = swept(choose([(None, name) for name in names], registry), options.sweep)
    if broken := [spec for spec in specs if spec.failure]:
        return broken[0]
    if len(specs) > 1:
        raise InputError(
            f"train takes one learner; choose with -l from {listed(spec.label for spec in specs)}"
        )
    return specs[0]


def _margin(run: Run, inputs: Floats, signs: Floats) -> float | None:
    weights, bias = (np.array(value, dtype=np.float64) for value in (run.weights, run.bias))
    with np.errstate(all="ignore"):
        return finite((signs * (inputs @ weights + bias)).min() / np.linalg.norm(weights) + 0.0)


def _explain_budget(result: LearnerResult, summary: DataSummary, epochs: int) -> None:
    """Tell a mistake-driven linear learner that ran out of epochs which case it is in."""
    run = result.runs[0]
    if run.stop != "budget" or run.curves.loss or run.weights is None or summary.separable is None:
        return
    if not summary.separable:
        result.notes.append("it cannot converge, however many epochs it gets: the classes overlap")
    elif run.epochs == epochs:
        result.notes.append("it ran out of epochs, but the classes are separable: raise --epochs")
