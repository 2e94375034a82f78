"""`compare`: from options to the result document."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.table import Table
from bakeoff.core.fit.geometry import Sample
from bakeoff.core.registry.contenders import Contender, choose, with_baseline
from bakeoff.core.registry.registry import Entry
from bakeoff.core.results.document import Document
from bakeoff.core.study import verdict
from bakeoff.core.study.overall import across_datasets
from bakeoff.core.study.race import Progress, Race, Tally, worth_compiling
from bakeoff.core.study.sources import open_sources
from bakeoff.core.study.splits import Plan
from bakeoff.core.study.standings import rank, result_of
from bakeoff.core.study.summary import summarise

LOPSIDED = 0.8  # from this share of rows in one class, balanced accuracy ranks by default


def compare(
    session: Session,
    progress: Progress | None = None,
    data: Sequence[str | Table] = (),
    learners: Sequence[tuple[str | None, Any]] = (),
) -> Document:
    """`data` and `learners` are a Python caller's objects, in place of names in the options."""
    options, registry = session.options, session.registry
    contenders = with_baseline(choose(options, registry, learners), registry)
    if not (data or options.data):
        raise InputError("the recipe names no data; give a file, or a name such as iris")
    sources = open_sources(data or options.data, options, registry)
    plans = [Plan(source, options) for source in sources]
    fields = [admitted(contenders, plan) for plan in plans]
    metric = options.metric or _default_metric(plans)
    compiled = worth_compiling(plans, contenders)
    parts = []
    for plan, field in zip(plans, fields, strict=True):
        parts.append(run_dataset(session, plan, field, metric, compiled, progress)[0])
        if session.workers.cancel.is_set():
            break
    document = session.document("compare", [part.datasets[0] for part in parts])
    document.metric = metric
    for part in parts:
        document.results += part.results
        document.comparisons += part.comparisons
        document.verdicts |= part.verdicts
        document.notes += part.notes
    document.overall = across_datasets(document.results, metric, not options.train_only)
    if metric != (options.metric or "accuracy"):
        document.notes.append(
            f"One class has {LOPSIDED:.0%} or more of the rows, so balanced accuracy ranks the "
            "learners; --metric chooses another."
        )
    return document


def _default_metric(plans: Sequence[Plan]) -> str:
    lopsided = any(plan.sizes.max() >= LOPSIDED * plan.sizes.sum() for plan in plans)
    return "balanced_accuracy" if lopsided else "accuracy"


def admitted(contenders: Sequence[Contender], plan: Plan) -> list[Contender]:
    """Refuse, before any training, what this dataset rules out."""
    options, rows = plan.options, plan.protocol.train_rows
    if (options.trace or options.per_update) and len(plan.sizes) > 2:
        flag = "--trace" if options.trace else "--per-update"
        raise InputError(
            f"{flag} follows one boundary; choose two classes with --classes or --positive"
        )
    field = []
    for contender in contenders:
        limit = contender.entry.profile.max_rows if isinstance(contender.entry, Entry) else None
        if limit and rows > limit:
            reason = f"{contender.label} takes at most {limit:,} training rows, not {rows:,}"
            if not contender.optional:
                raise InputError(reason)
            plan.notes.append(f"Left out: {reason}.")
        else:
            field.append(contender)
    return field


def run_dataset(
    session: Session,
    plan: Plan,
    contenders: Sequence[Contender],
    metric: str,
    compiled: bool,
    progress: Progress | None,
) -> tuple[Document, list[Tally]]:
    """The part of a document that concerns one dataset."""
    summary = summarise(plan.data)
    summary.notes += plan.notes
    test = plan.source.test if plan.kind == "test-set" else None
    sample = Sample(plan.data, plan.first_tested, test)
    plane = sample.plane()
    summary.scatter, summary.plane = sample.scatter(), plane.points
    race = Race(plan, contenders, session.workers, plane, compiled, progress)
    tallies = race.run()
    summary.protocol = structs.replace(plan.protocol, splits=race.splits)
    results = [result_of(tally, plan, race.splits) for tally in tallies]
    rank(results, metric)
    by_label = {tally.contender.label: tally for tally in tallies}
    pairs = verdict.compare_pairs(results, by_label, plan, metric)
    part = Document(
        kind="compare", command=None, settings=plan.options, versions={}, datasets=[summary]
    )
    part.results, part.comparisons = results, pairs
    part.verdicts = {summary.name: verdict.sentences(results, pairs, plan, metric)}
    if session.workers.cancel.is_set():
        done = f"{race.splits} of {plan.protocol.splits} splits"
        part.notes = [
            f"Interrupted: the learners that have a score finished {done} of {summary.name}."
        ]
    return part, tallies
