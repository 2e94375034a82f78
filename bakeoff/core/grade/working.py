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
    *earlier, order = visited
    done = len(order) - 1
    done -= done % (rule.batch or len(job.fold.y)) if rule else 0
    before, after = (_running(job, [*earlier, order[:length]]) for length in (done, None))
    rows, change = order[done:], after - before
    x, label = np.append(job.fold.X[rows[-1]], 1.0), 2.0 * job.fold.y[rows[-1]] - 1
    shown, sums = [-1, *range(min(len(x) - 1, WEIGHTS_SHOWN))], {}
    if len(rows) > 1 and rule and rate:
        scale, count = rule.factor * (rule.rate or rate), len(rows) if rule.mean else 1
        sums["rows"] = f"{len(rows)}, up to row {rows[-1] + 1}"
        sums["sums"] = "over those rows, of (label - score) times the weight's input"
        share = f" / {count}" * rule.mean
        added = [f"{scale:g} * {_number(change[at] * count / scale)}{share}" for at in shown]
    elif np.allclose(change, change[-1] * x):
        score, step = float(before @ x), change[-1]
        terms = [f"{_number(before[at])} * {_number(x[at])}" for at in shown[1:]]
        terms += ["..."] * (len(shown) < len(x))
        sums["label"] = f"{label:+g}, of row {rows[-1] + 1}"
        sums["score"] = f"{' + '.join([_number(before[-1]), *terms])} = {_plain(score)}"
        sums["step"] = _step(rule, rate, score, label, step)
        added = [_number(step), *(f"{_number(step)} * {_number(x[at])}" for at in shown[1:])]
    else:
        added = [_number(change[at]) for at in shown]
    for at, term in zip(shown, added, strict=True):
        name = f"w{at + 1}" if at >= 0 else "bias"
        sums[name] = f"{_number(before[at])} + {term} = {_plain(after[at])}"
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


def _plain(value: float) -> str:
    return f"{round(value, 12) + 0.0:.6g}"  # what rounding left of a 0 is shown as 0


def _number(value: float) -> str:
    return f"({text})" if (text := _plain(value)).startswith("-") else text
