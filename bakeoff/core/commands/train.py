"""`train`: one learner on all rows."""

import numpy as np
from msgspec import structs

from bakeoff.core.commands.heat import run_heat
from bakeoff.core.commands.keeping import save_model
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.numeric.arrays import Floats, finite
from bakeoff.core.registry.choosing import DEFAULT_LEARNERS
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import DataSummary, Document, LearnerResult, Run
from bakeoff.core.results.options import on_all_rows
from bakeoff.core.study.contest import contest_for, default_metric
from bakeoff.core.study.summary import add_separability
from bakeoff.core.study.tally import Tally
from bakeoff.core.study.tasks import Keep


def train(session: Session) -> Document:
    return trained(session)[0]


def trained(session: Session, *, wants_model: bool = False) -> tuple[Document, Tally]:
    supplies, spec, save = session.supplies(), _one_learner(session), session.destination.save
    if len(supplies) != 1:
        raise InputError("train takes one dataset, such as a file or iris-subset")
    animating = any(path.lower().endswith(".gif") for path in session.destination.out)
    options = structs.replace(
        on_all_rows(session.options), trace=session.options.trace or animating
    )
    # A recipe for textbook numbers says train-only itself.
    is_textbook, session.options = (
        session.options.train_only,
        structs.replace(options, train_only=False),
    )
    metric = session.objects.metric or options.metric or default_metric(supplies)
    contest = contest_for(
        supplies.take(supplies.names[0]), options, metric, to_keep=not is_textbook
    )
    document = session.document("train", [])
    is_apart = wants_model and session.workers.isolates(spec.address)
    keep: Keep = "saved" if save or is_apart else "fitted" if wants_model else "nothing"
    with session.facilities():
        heat = run_heat(session, document, contest, [spec], keep)
    (tally,), (result,), data = heat.race.tallies, heat.results, contest.splitter.data
    inputs = add_separability(contest.summary, data, contest.options)
    if result.status == "ok":
        run = result.runs[0]
        if inputs is not None and isinstance(run.bias, float):
            run.margin = _margin(run, inputs, 2.0 * data.y - 1.0)
        _explain_budget(result, contest.summary, options.epochs)
    if save:
        document.notes += save_model(session, tally, save)
    return session.finished(document), tally


def _one_learner(session: Session) -> LearnerSpec:
    specs = session.learners(session.registry.file_learners or DEFAULT_LEARNERS[:1])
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
