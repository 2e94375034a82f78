"""What a hand-out says of the reference: its rule in words, and its first updates worked out."""

import itertools
from textwrap import fill

import numpy as np
from msgspec.structs import replace

from bakeoff.core.contract.errors import counted
from bakeoff.core.fit.fitting import fit
from bakeoff.core.fit.replay import first_weights, weights_after
from bakeoff.core.grade.catalogue import rule_of
from bakeoff.core.grade.rules import Rule
from bakeoff.core.grade.trials import Trial, as_given_once, reference_job
from bakeoff.core.grade.working import WEIGHTS_SHOWN, working
from bakeoff.core.registry.spec import LearnerSpec

UPDATES_WORKED, UPDATES_LISTED = 2, 10


def facts(reference: LearnerSpec, trial: Trial) -> dict[str, str]:
    """As Markdown, by their names in the template."""
    trial, rule = as_given_once(trial), rule_of(reference)
    job = reference_job(reference, reference.load(), trial)
    orders, worked, table = list(job.orders()), list[str](), []
    # The hand-out is in the units that the students' code sees, and a trace is in the data's.
    trace = fit(replace(job, options=replace(job.options, trace=True))).run.trace or []
    for entry in itertools.islice(trace, UPDATES_LISTED):
        rows = orders[entry.epoch - 1]
        visited = [*orders[: entry.epoch - 1], rows[: rows.tolist().index(entry.row - 1) + 1]]
        sums = working(job, rule, trial.rate, visited)
        after = [text.rpartition(" = ")[2] for name, text in sums.items() if name[0] in "bw"]
        table.append([str(entry.epoch), str(entry.row), *after])
        if len(worked) < UPDATES_WORKED:
            lines = "\n".join(f"{name + ':':7}{text}" for name, text in sums.items())
            worked.append(f"Epoch {entry.epoch}, row {entry.row}:\n\n```text\n{lines}\n```")
    width = min(trial.width, WEIGHTS_SHOWN)
    header = ["epoch", "row", "bias", *(f"w{place}" for place in range(1, width + 1))]
    start, end = first_weights(job), weights_after(job, orders)
    assert end is not None
    return {
        "start": f"Start from {_line(start) if start.any() else 'zero weights and a zero bias'}.",
        "rule": _in_words(rule)
        if rule
        else f"Write `{reference.label}`. {reference.profile.summary}",
        "rate": f"{trial.rate:g}" if trial.rate else "its own",
        "worked": "\n\n".join(worked),
        "table": "\n".join(
            f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *table]
        ),
        "epochs": counted(len(orders), "epoch"),
        "answer": _line(end),
    }


def _line(line: np.ndarray) -> str:
    weights = ", ".join(f"{weight + 0.0:.6g}" for weight in line[:-1].round(12))
    return f"the bias {line[-1].round(12) + 0.0:.6g} and the weights {weights}"


def _in_words(rule: Rule) -> str:
    if rule.kind == "adaline":
        step = "eta * (label - score)"
    elif rule.tie == "mistake":
        step = "eta * label if label * score <= 0, and otherwise 0"
    else:
        step = "eta * (label - prediction)"
    update = f"```text\nstep = {step}\nweights += step * x\nbias += step\n```"
    parts = ["In each epoch, for each row in turn:", update]
    if rule.batch != 1:
        rows = f"each batch of {rule.batch} rows" if rule.batch else "all the rows"
        how = "mean" if rule.mean else "sum"
        parts[0] = f"In each epoch, work this out for {rows} at once, and add the {how} of them:"
    if rule.most_updates:
        parts.append(f"Stop after {counted(rule.most_updates, 'update')}.")
    if rule.kind == "pocket":
        parts.append(
            "The pocket starts with a copy of the first weights and bias. After each "
            f"{'update' if rule.each_update else 'epoch'}, count the rows that the running weights "
            "get wrong. If they are fewer than the pocket's, put a copy in the pocket. Go on from "
            "the running weights, which the trace shows, and at the end answer with the pocket."
        )
    return "\n\n".join(part if part is update else fill(part, 100) for part in parts)
