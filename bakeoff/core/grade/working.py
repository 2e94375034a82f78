"""One update of the reference, as sums that a student can check by hand."""

from collections.abc import Sequence

import numpy as np

from bakeoff.core.fit.job import Job
from bakeoff.core.fit.replay import first_weights, weights_after
from bakeoff.core.grade.rules import Rule
from bakeoff.core.numeric.arrays import Floats, Ints

WEIGHTS_SHOWN = 8


def working(
    job: Job, rule: Rule | None, rate: float | None, visited: Sequence[Ints]
) -> dict[str, str]:
    """For the last row visited. Of a pocket, the running weights are shown."""
    row = int(visited[-1][-1])
    x, label = np.append(job.fold.X[row], 1.0), 2.0 * job.fold.y[row] - 1
    is_batch = rule is not None and rule.batch != 1
    done = len(visited[-1]) - 1
    done -= done % (rule.batch or len(job.fold.y)) if rule and is_batch else 0
    before, after = (_running(job, [*visited[:-1], visited[-1][:n]]) for n in (done, None))
    change, shown = after - before, [-1, *range(min(len(x) - 1, WEIGHTS_SHOWN))]
    step, sums = change[-1], {}
    if is_batch or not np.allclose(change, step * x):
        rows = visited[-1][done:]
        sums["rows"] = f"{len(rows)} in this update, the last being row {row + 1}"
        added = [_number(change[at]) for at in shown]
    else:
        score = float(before @ x)
        terms = [
            _number(before[-1]),
            *(f"{_number(before[at])} * {_number(x[at])}" for at in shown[1:]),
        ]
        terms += ["..."] * (len(shown) < len(x))
        sums["label"] = f"{label:+g}, of row {row + 1}"
        sums["score"] = f"{' + '.join(terms)} = {score + 0.0:.6g}"
        sums["step"] = _step(rule, rate, score, label, step)
        added = [_number(step), *(f"{_number(step)} * {_number(x[at])}" for at in shown[1:])]
    for at, term in zip(shown, added, strict=True):
        name = f"w{at + 1}" if at >= 0 else "bias"
        sums[name] = f"{_number(before[at])} + {term} = {_rounded(after[at], before[at]):.6g}"
    return sums


def _running(job: Job, orders: Sequence[Ints]) -> Floats:
    training, latest, has_trace = job.training(orders), first_weights(job), False
    for _ in training:
        trace = training.steps[0].trace
        has_trace = trace is not None
        for _row, model, *_ in trace or ():
            latest = model.packed
    own = None if has_trace else weights_after(job, orders)
    return latest if own is None else own


def _step(rule: Rule | None, rate: float | None, score: float, label: float, step: float) -> str:
    if not (rule and rate):
        return f"{step + 0.0:.6g}"
    if not step:
        return "0, as this row is right"
    rate, tail = rule.rate or rate, f" = {step:.6g}"
    if rule.kind != "adaline" and rule.factor == 0.5 and (score or rule.tie != "zero"):
        return f"rate * label = {rate:g} * {_number(label)}{tail}"
    name, label = (
        ("score", max(label, rule.low)) if rule.kind == "adaline" else ("prediction", label)
    )
    output = score if rule.kind == "adaline" else np.sign(score) or rule.output_at_zero(label)
    factor = f"{rule.factor:g} * " * (rule.factor != 1)
    numbers = f"{factor}{rate:g} * ({label:g} - {_number(output)})"
    return f"{factor}rate * (label - {name}) = {numbers}{tail}"


def _rounded(value: float, beside: float) -> float:
    return 0.0 if abs(value) < 1e-12 * abs(beside) else value + 0.0


def _number(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{value + 0.0:.6g}"
