"""What a linear learner learned: its weights, its equation and each update on the way."""

from collections.abc import Iterator, Sequence

from bakeoff.core.contract.errors import counted
from bakeoff.core.results.document import DataSummary, Run, TraceEntry
from bakeoff.plugins.reports.blocks import Block, Equations, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.notation import number
from bakeoff.plugins.reports.section import Section

FEW_INPUTS = 8
FEW_CLASSES = 3
SCORE_TOLERANCE = 1e-5  # of the score's range: how far rounding the weights may move it
ROUNDING_RESIDUE = 1e-13  # of its neighbours' size: 0.1 + 0.2 - 0.3 is written as 0


def boundaries(section: Section) -> Iterator[Block]:
    data = section.data
    if section.splits > 1 or len(data.inputs) > FEW_INPUTS or len(data.classes) > FEW_CLASSES:
        return
    sums = [
        (f"{result.learner}, {name}" if name else result.learner, _terms(weights, data.inputs))
        for result in section.finished
        for name, weights in _written_weights(result.runs[0], data).items()
    ]
    if sums:
        yield Heading(f"Boundary: {_rule(data)}", 2)
        yield Equations(sums)


def trained(section: Section) -> Iterator[Block]:
    data = section.data
    for result in section.finished:
        run = result.runs[0]
        if written := _written_weights(run, data):
            yield Heading("Weights, in the data's own units", 2)
            rows = zip(["bias", *data.inputs], *written.values(), strict=False)
            yield TextTable(
                ["input", *(name or "weight" for name in written)], list(map(list, rows))
            )
        yield from boundaries(section)
        if run.margin is not None:
            meaning = "the least signed distance of a row from the boundary"
            yield Paragraph(f"Margin: {number(run.margin, 4)} ({meaning})")


def traces(section: Section) -> Iterator[Block]:
    for learner, trace in traces_of(section).items():
        yield Heading(f"Trace of {learner}: {counted(len(trace), 'update')}", 2)
        if not trace:
            continue
        yield Paragraph("The score is the row's before the update; the weights are those after it.")
        by_input = zip(*([entry.bias, *entry.weights] for entry in trace), strict=True)
        after = zip(*map(_without_residue, by_input), strict=True)
        rows = [
            [str(entry.epoch), str(entry.row), number(entry.score), f"{entry.label:+d}", *weights]
            for entry, weights in zip(trace, after, strict=True)
        ]
        yield TextTable(trace_header(section.data), rows, keys=2)


def traces_of(section: Section) -> dict[str, list[TraceEntry]]:
    first = {result.learner: result.runs[0].trace for result in section.learners}
    return {learner: trace for learner, trace in first.items() if trace is not None}


def trace_header(data: DataSummary) -> list[str]:
    return ["epoch", "row", "score", "label", "bias", *data.inputs]


def _rule(data: DataSummary) -> str:
    if len(data.classes) == 2:
        return f"predicts {list(data.classes)[1]} where the sum is 0 or more"
    return "the class with the highest sum wins"


def _written_weights(run: Run, data: DataSummary) -> dict[str, list[str]]:
    """Class -> bias and weights. Two classes have one line, which has no name."""
    lines: dict[str, list[object]] = {"": [run.bias, *(run.weights or [])]}
    if isinstance(run.bias, list):
        lines = {
            name: [bias, *weights]
            for name, bias, weights in zip(data.classes, run.bias, run.weights or [], strict=False)
            if isinstance(weights, list)
        }
    written = {}
    for name, line in lines.items():
        finite = [value for value in line if isinstance(value, int | float)]
        if len(finite) == len(data.inputs) + 1:
            written[name] = _enough_digits(finite, data)
    return written


def _enough_digits(weights: Sequence[float], data: DataSummary) -> list[str]:
    """Six digits, or more where large terms cancel, as on years or timestamps."""
    ranges = {
        column.name: (column.minimum, column.maximum)
        for column in data.columns
        if column.minimum is not None and column.maximum is not None
    }
    ends = [(1.0, 1.0), *(ranges.get(name, (0.0, 1.0)) for name in data.inputs)]
    terms = list(zip(weights, ends, strict=True))
    swing = sum(abs(weight * high - weight * low) for weight, (low, high) in terms)
    sized = [(weight, max(abs(low), abs(high), 1e-300)) for weight, (low, high) in terms]
    for digits in range(6, 18):
        moved = sum(abs(float(number(weight, digits)) - weight) * size for weight, size in sized)
        if moved <= SCORE_TOLERANCE * swing:
            break
    residue = ROUNDING_RESIDUE * swing
    return [number(0 if abs(weight) * size < residue else weight, digits) for weight, size in sized]


def _without_residue(values: Sequence[float | None]) -> Iterator[str]:
    """A weight that an update cancelled is written as 0."""
    for before, value in zip([0.0, *values], values, strict=False):
        is_residue = value and before and abs(value) < ROUNDING_RESIDUE * abs(before)
        yield number(0 if is_residue else value)


def _terms(weights: list[str], inputs: list[str]) -> list[str]:
    bias, *slopes = weights
    return [bias] + [
        f"{'-' if slope.startswith('-') else '+'} {slope.removeprefix('-')} * {name}"
        for slope, name in zip(slopes, inputs, strict=True)
    ]
