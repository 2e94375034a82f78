"""`grade`: each submission against a reference learner, in a process of its own."""

import math
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from msgspec import structs

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Profile
from bakeoff.core.contract.parameters import RATE_NAMES
from bakeoff.core.fit.fitting import fit
from bakeoff.core.fit.folds import Fold, whole_fold
from bakeoff.core.fit.job import Job
from bakeoff.core.grade.marking import Mark, mark
from bakeoff.core.numeric.arrays import Floats, finite_list
from bakeoff.core.registry.address import Address, file_address
from bakeoff.core.registry.choosing import spec_for
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.registry import NO_LEARNER
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.workers import cores
from bakeoff.core.results.document import Document, Series, Submission
from bakeoff.core.results.options import Options
from bakeoff.core.study.summary import summarise

TIES = "ties"


def grade(session: Session, files: Sequence[str]) -> Document:
    options = session.options
    addresses = [file_address(file) for file in dict.fromkeys(files)]
    if not options.against:
        raise InputError("name the reference with --against, such as perceptron:eta=0.1")
    supplies = session.supplies()
    datasets = [supplies.take(name).data for name in supplies.names]
    reference = spec_for(options.against, session.registry)
    for data in datasets:
        if len(data.schema.classes) != 2:
            raise InputError(f"grading needs two classes; choose two of {data.name} with --classes")
    folds = {data.name: whole_fold(data, options) for data in datasets}
    for fold in folds.values():
        _check_reference(session, reference, fold)
    graded: dict[Address, Submission] = {}

    def grade_one(address: Address) -> None:
        if session.progress:
            session.progress(address.name, len(graded), len(addresses))
        graded[address] = _grade_file(session, address, reference, folds)
        session.workers.release(address)

    with ThreadPoolExecutor(1 if options.debug else options.jobs or cores()) as threads:
        try:
            list(threads.map(grade_one, addresses))
        except KeyboardInterrupt:
            session.workers.stop()
    document = session.document("grade", [summarise(data) for data in datasets])
    document.submissions = [graded.get(each) or _failed(each, INTERRUPTED) for each in addresses]
    if document.command:
        document.command[1:1] = [shlex.quote(address.name) for address in addresses]
    return session.finished(document)


def _job(spec: LearnerSpec, fold: Fold, options: Options) -> Job:
    return Job(spec.load(), spec.arguments, fold, options, (options.seed, 0))


def _yields_weights(spec: LearnerSpec, fold: Fold, options: Options) -> bool:
    done = fit(_job(spec, fold, structs.replace(options, epochs=1)))
    return done.fitted.own_lines() is not None and not spec.profile.plain_class


def _mark(submission: LearnerSpec, reference: LearnerSpec, fold: Fold, options: Options) -> Mark:
    return mark(_job(submission, fold, options), _job(reference, fold, options))


def _check_reference(session: Session, spec: LearnerSpec, fold: Fold) -> None:
    found = session.workers.call(spec.address, _yields_weights, spec, fold, session.options)
    fits = spec.failure or found
    if isinstance(fits, Failure):
        raise InputError(f"the reference failed: {fits.reason}")
    if not fits:
        raise InputError("the reference must be a learner that yields linear weights each epoch")
    rate = _rate(spec)
    if rate is not None and not isinstance(rate, float | int):
        name = spec.profile.name
        raise InputError(
            f"submissions cannot match the rate '{rate}'; give one, as {name}:eta=0.01"
        )


def _failed(address: Address, failure: Failure, dataset: str | None = None) -> Submission:
    return Submission(
        file=address.name, verdict=failure.status, dataset=dataset, reason=failure.reason
    )


def _grade_file(
    session: Session, address: Address, given: LearnerSpec, folds: dict[str, Fold]
) -> Submission:
    contents = session.workers.describe(address)
    if isinstance(contents, Failure):
        return _failed(address, contents)
    if not contents.learners:
        return _failed(address, Failure("error", NO_LEARNER))
    wanted, names = given.profile.name, [profile.name for profile in contents.learners]
    index = max(range(len(names)), key=lambda i: (names[i] == wanted, wanted in names[i], i))
    profile = contents.learners[index]
    row, remarks = Submission(file=address.name, verdict="match"), []
    for name, fold in folds.items():
        reference = _with_exact_rate(given) if name == TIES and _rate_name(profile) else given
        spec = LearnerSpec(
            profile.name, address, index, profile, "", _arguments(profile, reference)
        )
        found = session.workers.call(address, _mark, spec, reference, fold, session.options)
        if isinstance(found, Failure):
            return _failed(address, found, name)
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
            row.expected, row.actual = (_shown(w, fold) for w in (found.expected, found.actual))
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


def _rate(spec: LearnerSpec) -> Any:
    name = _rate_name(spec.profile)
    return spec.value(name) if name else None


def _with_exact_rate(reference: LearnerSpec) -> LearnerSpec:
    """On whole numbers a power of two never rounds, so a tie at 0 is a tie for everyone."""
    name, rate = _rate_name(reference.profile), _rate(reference)
    if not (name and rate and rate > 0):
        return reference
    exact = 2.0 ** max(round(math.log2(rate)), -10)
    return structs.replace(reference, arguments=reference.arguments | {name: exact})


def _arguments(profile: Profile, reference: LearnerSpec) -> dict[str, Any]:
    """The reference's parameters, as far as the submission has them."""
    arguments = {k: v for k, v in reference.arguments.items() if k in profile.parameters}
    if (name := _rate_name(profile)) and (rate := _rate(reference)) is not None:
        arguments[name] = rate
    if profile.plain_class and "shuffle" in profile.parameters:
        arguments["shuffle"] = False
    return arguments


def _shown(weights: Floats | None, fold: Fold) -> Series | None:
    if weights is None:
        return None
    with np.errstate(all="ignore"):
        return finite_list(np.roll(fold.preparation.in_own_units(weights[np.newaxis])[0], 1))
