"""`compare`: the learners on each dataset in turn, from options to the result document."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from bakeoff.core.commands.heat import Heat, explain, run_heat
from bakeoff.core.commands.keeping import save_winner
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import ClusterLost, InputError, counted, listed
from bakeoff.core.registry.choosing import DEFAULT_LEARNERS, with_baseline
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import BASELINE, Document
from bakeoff.core.study.contest import LOPSIDED, contest_for, default_metric
from bakeoff.core.study.judging import judge_overall
from bakeoff.core.study.sources import Supplies


def compare(session: Session, on_heat: Callable[[Heat], None] | None = None) -> Document:
    """`on_heat` sees each dataset's finished race, before it is let go."""
    options, objects = session.options, session.objects
    specs = with_baseline(session.learners(), session.registry)
    supplies = session.supplies()
    if session.destination.save and len(supplies) > 1:
        raise InputError("--save keeps the winner on one dataset, not on several")
    if options.train_only and (session.destination.save or options.explain):
        flag = "--explain" if options.explain else "--save"
        raise InputError(f"{flag} needs a winner, and --train-only finds none; see `bakeoff train`")
    given = objects.metric or options.metric
    metric = given or default_metric(supplies)
    document = session.document("compare", [])
    with session.facilities():
        last = _run_all(session, document, supplies, specs, metric, on_heat)
    if len(supplies) == 1:
        session.spell_out(document, last.contest.choice)
    if not given and metric != "accuracy":
        where = " of a dataset" if len(supplies) > 1 else ""
        document.notes.append(
            f"One class has {LOPSIDED:.0%} or more of the rows{where}, so balanced accuracy ranks "
            "the learners; --metric chooses another."
        )
    document.advice = _advice(session, document, specs)
    return session.finished(document)


def _run_all(
    session: Session,
    document: Document,
    supplies: Supplies,
    specs: list[LearnerSpec],
    metric: Any,
    on_heat: Callable[[Heat], None] | None,
) -> Heat:
    """Returns the last dataset's heat. In a study, a dataset that is refused costs only itself."""
    heat, whole, refusals = None, set(), []
    with contextlib.suppress(KeyboardInterrupt):
        for place, name in enumerate(supplies.names):
            session.turn = (place, len(supplies))
            try:
                contest = contest_for(
                    supplies.take(name), session.options, metric, session.objects.cv
                )
                heat = run_heat(session, document, contest, specs)
            except ClusterLost as loss:
                if heat is None:
                    raise
                document.notes.append(f"Interrupted: {loss}.")
                raise KeyboardInterrupt from None
            except InputError as refusal:
                if len(supplies) == 1:
                    raise
                document.unread[name] = str(refusal)
                refusals.append(refusal)
                continue
            if on_heat:
                on_heat(heat)
            if not session.workers.cancel.is_set():
                whole.add(name)
                _finish(session, document, heat)
            if session.workers.cancel.is_set():
                raise KeyboardInterrupt
        if heat is None:
            raise refusals[0]
        judge_overall(heat.race, document)
        return heat
    session.workers.stop()
    if heat is None:
        raise KeyboardInterrupt
    # The ranks are of the datasets on which every learner had its chance.
    part = replace(document, results=[r for r in document.results if r.dataset in whole])
    judge_overall(heat.race, part)
    document.overall = part.overall
    started = {data.name for data in document.datasets} | document.unread.keys()
    if left := [name for name in supplies.names if name not in started]:
        document.notes.append(
            f"Interrupted: {counted(len(left), 'dataset')} not run: {listed(left)}."
        )
    if (save := session.destination.save) and not session.saved:
        document.notes.append(f"Interrupted: {save} was not written.")
    return heat


def _finish(session: Session, document: Document, heat: Heat) -> None:
    best, save = document.best.get(heat.contest.summary.name), session.destination.save
    if best is None or best.learner == BASELINE:
        document.notes += [f"{save} was not written: there is no winner."] if save else []
        return
    if session.options.explain:
        explain(session, heat, best.learner)
    if save and not session.workers.cancel.is_set():
        document.notes += save_winner(session, heat, best.learner, save)


def _advice(session: Session, document: Document, specs: Sequence[LearnerSpec]) -> list[str]:
    if not any(data.own for data in document.datasets) or not document.best:
        return []
    if [spec.label for spec in specs] == [*DEFAULT_LEARNERS, BASELINE]:
        return ["These draw straight boundaries; -l strong adds forests, boosting and more."]
    is_worth_keeping = any(p.b == BASELINE and p.better == p.a for p in document.comparisons)
    if is_worth_keeping and session.turn[1] == 1 and not session.destination.save:
        return ["--save winner.model keeps the winner, for `bakeoff predict`."]
    return []
