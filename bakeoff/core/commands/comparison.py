"""`compare`: from options to the result document."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.table import Table
from bakeoff.core.fit.geometry import Plane, Sample
from bakeoff.core.registry.choosing import Wanted, choose, swept, with_baseline
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import DataSummary, Document, LearnerResult
from bakeoff.core.study.judging import judge, judge_overall
from bakeoff.core.study.race import Race
from bakeoff.core.study.sources import Supply, open_supplies
from bakeoff.core.study.splitters import Splitter
from bakeoff.core.study.summary import summarise
from bakeoff.core.study.workload import Workload

LOPSIDED = 0.8  # from this share of rows in one class, balanced accuracy ranks by default


class Heat(Struct):
    """The learners on one dataset."""

    summary: DataSummary
    results: list[LearnerResult]
    race: Race
    plane: Plane


def compare(
    session: Session, data: Sequence[str | Table] = (), learners: Sequence[Wanted] = ()
) -> Document:
    """`data` and `learners` are a Python caller's objects, in place of names in the options."""
    options, registry = session.options, session.registry
    chosen = choose(learners or [(None, text) for text in options.learners], registry)
    specs = with_baseline(swept(chosen, options.sweep), registry)
    if not (data or options.data):
        raise InputError("the recipe names no data; give a file, or a name such as iris")
    supplies = open_supplies(data or options.data, options, registry)
    splitters = [Splitter(supply.data, options) for supply in supplies]
    fields = [admitted(specs, splitter) for splitter in splitters]
    document = session.document("compare", [])
    document.metric = metric = options.metric or _default_metric(splitters)
    for supply, splitter, field in zip(supplies, splitters, fields, strict=True):
        heat = run_heat(session, document, supply, splitter, field, len(supplies))
        if session.workers.cancel.is_set():
            break
    judge_overall(heat.race, document)
    if metric != (options.metric or "accuracy"):
        document.notes.append(
            f"One class has {LOPSIDED:.0%} or more of the rows, so balanced accuracy ranks the "
            "learners; --metric chooses another."
        )
    return session.finished(document)


def _default_metric(splitters: Sequence[Splitter]) -> str:
    lopsided = any(each.sizes.max() >= LOPSIDED * each.sizes.sum() for each in splitters)
    return "balanced_accuracy" if lopsided else "accuracy"


def admitted(specs: Sequence[LearnerSpec], splitter: Splitter) -> list[LearnerSpec]:
    """Refuse, before any training, what this dataset rules out."""
    options, rows = splitter.options, splitter.protocol.train_rows
    if (options.trace or options.per_update) and len(splitter.sizes) > 2:
        flag = "--trace" if options.trace else "--per-update"
        raise InputError(
            f"{flag} follows one boundary; choose two classes with --classes or --positive"
        )
    field = []
    for spec in specs:
        if (limit := spec.profile.max_rows) and rows > limit:
            reason = f"{spec.label} takes at most {limit:,} training rows, not {rows:,}"
            if not spec.optional:
                raise InputError(reason)
            splitter.notes.append(f"Left out: {reason}.")
        else:
            field.append(spec)
    return field


def run_heat(
    session: Session,
    document: Document,
    supply: Supply,
    splitter: Splitter,
    specs: Sequence[LearnerSpec],
    datasets: int = 1,
    keep: bool = False,
) -> Heat:
    """Train, and add the dataset and its results to the document."""
    summary = summarise(splitter.data)
    summary.notes += splitter.notes
    sample = Sample(splitter.data, splitter.first.test)
    plane = sample.plane(session.draws)
    summary.scatter, summary.plane = sample.scatter(), plane.points
    workload = Workload(splitter, specs, datasets)
    race = Race(supply, splitter, specs, session.workers, workload, plane, keep, session.progress)
    race.run()
    summary.protocol = replace(splitter.protocol, splits=race.splits)
    results = judge(race, document)
    document.datasets.append(summary)
    if session.workers.cancel.is_set():
        done = f"{race.splits} of {splitter.protocol.splits} splits"
        document.notes.append(
            f"Interrupted: the learners that have a score finished {done} of {summary.name}."
        )
    return Heat(summary, results, race, plane)
