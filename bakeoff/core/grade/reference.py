"""Checks that a reference can be graded against, and sets it a trial on each dataset."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.fitting import fit
from bakeoff.core.fit.folds import whole_fold
from bakeoff.core.grade.trials import Trial, rate_name, reference_job
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.options import Options, for_fitting

TIES = "ties"


def trials_for(
    reference: LearnerSpec, datasets: Sequence[Dataset], options: Options, workers: Workers
) -> dict[str, Trial]:
    if reference.failure:
        raise InputError(f"the reference failed: {reference.failure.reason}")
    rate = reference.value(name) if (name := rate_name(reference)) else None
    if not isinstance(rate, float | int | None):
        example = f"{reference.profile.name}:{name}=0.01"
        raise InputError(f"submissions cannot match the rate '{rate}'; give one, as {example}")
    trials = {}
    for data in datasets:
        if len(data.schema.classes) != 2:
            raise InputError(f"grading needs two classes; choose two of {data.name} with --classes")
        own_rate = _exact(rate) if rate and data.name == TIES else rate
        trial = Trial(whole_fold(data, options), replace(for_fitting(options), tol=None), own_rate)
        problem = workers.call(reference.address, _problem, reference, trial, data.name)
        if isinstance(problem, Failure):
            raise InputError(f"the reference failed: {problem.reason}")
        if problem:
            raise InputError(problem)
        trials[data.name] = trial
    return trials


def _exact(rate: float) -> float:
    """On whole numbers a power of two never rounds, so a tie at 0 is a tie for everyone."""
    return float(2.0 ** max(round(math.log2(abs(rate))), -10))


def _problem(reference: LearnerSpec, trial: Trial, name: str) -> str | None:
    done = fit(reference_job(reference, reference.load(), trial))
    if done.diverged:
        return f"on {name} the reference {done.diverged}; lower its rate, or add --scale standard"
    if reference.profile.plain_class or done.fitted.own_lines() is None:
        return "the reference must be a learner that yields linear weights each epoch"
    return None
