"""`grade`: each submission against a reference learner, in a process of its own."""

import itertools
import math
import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import structs

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Profile
from bakeoff.core.contract.parameters import RATE_NAMES
from bakeoff.core.fit.fitting import Job, fit
from bakeoff.core.fit.folds import whole_fold
from bakeoff.core.grade.marking import mark
from bakeoff.core.numeric.arrays import Floats, finite_list
from bakeoff.core.registry.contenders import contender_for
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.loading import Origin, describe
from bakeoff.core.registry.registry import NO_LEARNER, Entry, file_origin
from bakeoff.core.results.document import Document, Series, Submission
from bakeoff.core.study.race import Progress, cores, side_by_side
from bakeoff.core.study.sources import open_sources
from bakeoff.core.study.summary import summarise

TIES = "ties"
DEFAULT_DATA = ("iris-subset", "linear:rows=40,features=3,noise=0.15", TIES)
DEFAULTS = {"data": DEFAULT_DATA, "epochs": 20, "order": "fixed", "scale": "none"}


def grade(session: Session, files: Sequence[str], progress: Progress | None = None) -> Document:
    options = session.options
    origins = [file_origin(file) for file in dict.fromkeys(files)]
    if not options.against:
        raise InputError("name the reference with --against, such as perceptron:eta=0.1")
    sources = [source.data for source in open_sources(options.data, options, session.registry)]
    references = {}
    contender = contender_for(options.against, session.registry)
    if isinstance(contender.entry, Failure):
        raise InputError(f"the reference failed: {contender.entry.reason}")
    for data in sources:
        if len(data.schema.classes) != 2:
            raise InputError(f"grading needs two classes; choose two of {data.name} with --classes")
        fold = whole_fold(data, options.scale)
        references[data.name] = Job(
            contender.entry, contender.arguments, fold, options, (options.seed, 0)
        )
        _check_reference(session, references[data.name])
    graded: dict[Origin, Submission] = {}
    started = itertools.count()

    def grade_one(origin: Origin) -> None:
        if progress:
            progress(origin.name, next(started), len(origins))
        graded[origin] = _grade_file(session, origin, references)
        session.workers.release(origin)

    threads = 1 if options.debug else options.jobs or cores()
    try:
        side_by_side(grade_one, ((origin,) for origin in origins), threads, session.workers)
    except KeyboardInterrupt:
        session.workers.stop()
    document = session.document("grade", [summarise(data) for data in sources])
    document.submissions = [graded.get(o) or _failed(o, INTERRUPTED) for o in origins]
    if document.command:
        data_words = slice(1, 1 + len(options.data))
        flags = [f"--data {word}" for word in document.command[data_words]]
        document.command[data_words] = [*(shlex.quote(o.name) for o in origins), *flags]
    return document


def _check_reference(session: Session, job: Job) -> None:
    brief = structs.replace(job, options=structs.replace(job.options, epochs=1))
    outcome = session.workers.call(job.entry.origin, fit, brief)
    if isinstance(outcome, Failure):
        raise InputError(f"the reference failed: {outcome.reason}")
    if job.entry.profile.plain_class or (outcome.lines is None and not outcome.reason):
        raise InputError("the reference must be a learner that yields linear weights each epoch")
    rate = _rate(job)
    if rate is not None and not isinstance(rate, float | int):
        name = job.entry.profile.name
        raise InputError(
            f"submissions cannot match the rate '{rate}'; give one, as {name}:eta=0.01"
        )


def _failed(origin: Origin, failure: Failure, dataset: str | None = None) -> Submission:
    return Submission(
        file=origin.name, verdict=failure.status, dataset=dataset, reason=failure.reason
    )


def _grade_file(session: Session, origin: Origin, references: dict[str, Job]) -> Submission:
    contents = session.workers.call(origin, describe)
    if isinstance(contents, Failure):
        return _failed(origin, contents)
    if not contents.learners:
        return _failed(origin, Failure("error", NO_LEARNER))
    wanted = next(iter(references.values())).entry.profile.name
    names = [profile.name for profile in contents.learners]
    index = max(range(len(names)), key=lambda i: (names[i] == wanted, wanted in names[i], i))
    entry = Entry(origin, index, contents.learners[index])
    row, remarks = Submission(file=origin.name, verdict="match"), []
    for name, reference in references.items():
        if name == TIES and _rate_name(entry.profile):
            reference = _with_exact_rate(reference)
        job = structs.replace(
            reference, entry=entry, arguments=_arguments(entry.profile, reference)
        )
        found = session.workers.call(origin, mark, job, reference)
        if isinstance(found, Failure):
            return _failed(origin, found, name)
        if not found.compared:
            remarks.append(f"not compared on {name}: its number of epochs is unknown")
            continue
        row.compared = found.compared + (f", of {names[index]}" if len(names) > 1 else "")
        if found.difference and found.excused:
            remarks.append(
                f"on {name}, compared up to a rounding tie in epoch {found.difference.epoch}"
            )
        elif found.difference:
            row.verdict, row.dataset, row.first_difference = "differs", name, found.difference
            row.expected, row.actual = (_shown(w, job) for w in (found.expected, found.actual))
            remarks = [found.detail] if found.detail else []
            if name == TIES and _rate(reference):
                remarks.append(f"the rate there is {_rate(reference):g}")
            break
    row.reason = "; ".join(remarks) or None
    if not row.compared:
        row.verdict = "error"
    return row


def _rate_name(profile: Profile) -> str | None:
    return next((name for name in (*RATE_NAMES, "alpha") if name in profile.parameters), None)


def _rate(job: Job) -> Any:
    name = _rate_name(job.entry.profile)
    return job.arguments.get(name, job.entry.profile.parameters[name].default) if name else None


def _with_exact_rate(reference: Job) -> Job:
    """On whole numbers a power of two never rounds, so a tie at 0 is a tie for everyone."""
    name, rate = _rate_name(reference.entry.profile), _rate(reference)
    if not (name and rate and rate > 0):
        return reference
    exact = 2.0 ** max(round(math.log2(rate)), -10)
    return structs.replace(reference, arguments=reference.arguments | {name: exact})


def _arguments(profile: Profile, reference: Job) -> dict[str, Any]:
    """The reference's parameters, as far as the submission has them."""
    arguments = {k: v for k, v in reference.arguments.items() if k in profile.parameters}
    if (name := _rate_name(profile)) and (rate := _rate(reference)) is not None:
        arguments[name] = rate
    if profile.plain_class and "shuffle" in profile.parameters:
        arguments["shuffle"] = False
    return arguments


def _shown(weights: Floats | None, job: Job) -> Series | None:
    if weights is None:
        return None
    with np.errstate(all="ignore"):
        return finite_list(np.roll(job.fold.preparation.in_own_units(weights[np.newaxis])[0], 1))
