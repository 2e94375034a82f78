"""`train`: one learner on all rows."""

import numpy as np
from msgspec import structs

from bakeoff.core.commands.comparison import admitted, run_dataset
from bakeoff.core.commands.saved_models import SavedModel
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.fitting import Job, Outcome, fit
from bakeoff.core.fit.folds import make_fold, whole_fold
from bakeoff.core.numeric.arrays import Floats, finite
from bakeoff.core.registry.contenders import DEFAULT_LEARNERS, Contender, choose
from bakeoff.core.registry.registry import Entry
from bakeoff.core.results.document import DataSummary, Document, LearnerResult, Run
from bakeoff.core.results.storage import to_json, write_atomically
from bakeoff.core.stats import separability
from bakeoff.core.study.race import Progress, worth_compiling
from bakeoff.core.study.sources import open_source
from bakeoff.core.study.splits import Plan

NOT_LINEAR = "cannot be saved: its model is not a set of linear weights"
ROWS_PROBED = 20  # of each class


def train(
    session: Session,
    progress: Progress | None = None,
    *,
    save: str | None = None,
) -> Document:
    if len(session.options.data) != 1:
        raise InputError("train takes one dataset, such as a file or iris-subset")
    contender = _one_learner(session)
    animating = any(path.lower().endswith(".gif") for path in session.output.get("out", ()))
    session.options = structs.replace(
        session.options,
        **dict.fromkeys(("cv", "repeats", "test_size", "test")),
        train_only=False,
        redraw=False,
        trace=session.options.trace or animating,
    )
    options = structs.replace(session.options, train_only=True)
    plan = Plan(open_source(options.data[0], options, session.registry), options)
    admitted([contender], plan)
    if animating and plan.width != 2:
        raise InputError(f"a GIF shows two features, not {plan.width}; choose them with --features")
    if save:
        _refuse_unless_linear(session, contender, plan.data)
    compiled = worth_compiling([plan], [contender])
    part, (tally,) = run_dataset(session, plan, [contender], "accuracy", compiled, progress)
    (summary,), (result,) = part.datasets, part.results
    fold = whole_fold(plan.data, options.scale)
    inputs = fold.preparation.encode(plan.data.X)
    separability.examine(summary, inputs, fold.X, fold.y)
    document = session.document("train", [summary])
    document.results = [result]
    document.notes += part.notes
    if result.status != "ok":
        document.notes += [f"{save} was not written: there is no model to save."] if save else []
        return document
    lines = tally.outcomes[0].lines
    if lines is not None and fold.classes == 2:
        result.runs[0].margin = _margin(result.runs[0], inputs, 2.0 * fold.y - 1.0)
    _explain_budget(result, summary, options.epochs)
    if save:
        if lines is None:
            raise InputError(f"{contender.label} {NOT_LINEAR}")
        model = SavedModel(
            learner=contender.label,
            settings=options,
            schema=plan.data.schema,
            preparation=fold.preparation,
            lines=lines.tolist(),
        )
        write_atomically(save, to_json(model))
        document.notes.append(f"The model is saved in {save}.")
    return document


def _one_learner(session: Session) -> Contender:
    options, registry = session.options, session.registry
    if not options.learners:
        names = registry.file_learners
        options = structs.replace(options, learners=tuple(names) or DEFAULT_LEARNERS[:1])
    contenders = choose(options, registry)
    if broken := [c for c in contenders if not isinstance(c.entry, Entry)]:
        return broken[0]
    if len(contenders) > 1:
        raise InputError(
            f"train takes one learner; choose with -l from {listed(c.label for c in contenders)}"
        )
    return contenders[0]


def _refuse_unless_linear(session: Session, contender: Contender, data: Dataset) -> None:
    """Find out from one epoch on a few rows."""
    if not isinstance(contender.entry, Entry):
        return
    classes = range(len(data.schema.classes))
    rows = np.concatenate([np.flatnonzero(data.y == c)[:ROWS_PROBED] for c in classes])
    few = make_fold(data, session.options.scale, rows, rows[:0])
    options = structs.replace(session.options, epochs=1, trace=False, per_update=False)
    job = Job(contender.entry, contender.arguments, few, options, (options.seed, 0))
    found = session.workers.call(contender.entry.origin, fit, job)
    if isinstance(found, Outcome) and not found.reason and found.lines is None:
        raise InputError(f"{contender.label} {NOT_LINEAR}")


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
