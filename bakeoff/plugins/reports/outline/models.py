"""What a linear learner learned: its weights, its equation and each update on the way."""

from collections.abc import Iterator, Sequence

from bakeoff.core.contract.errors import counted
from bakeoff.core.results.document import DataSummary, Run, TraceEntry
from bakeoff.plugins.reports.blocks import Block, Equations, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.notation import class_name, number
from bakeoff.plugins.reports.section import Section

FEW_INPUTS = 8
FEW_CLASSES = 3
MOST_WEIGHTS, MOST_CLASSES = 30, 10  # a screenful
NAMES_A_SIDE = 10
SCORE_TOLERANCE = 1e-5  # of the score's range: how far rounding the weights may move it
ROUNDING_RESIDUE = 1e-13  # of its neighbours' size: 0.1 + 0.2 - 0.3 is written as 0


def learned(section: Section, detailed: bool) -> Iterator[Block]:
    if section.document.kind == "train":
        yield from _trained(section)
    elif section.splits == 1 and _is_small(section.data):
        yield from _boundaries(section.leaders())
    elif detailed or _is_wide(section):
        yield from _heaviest(section)


def _is_wide(section: Section) -> bool:
    """Words or genes: too many for anyone to know which to look at."""
    unlisted = any(result.heaviest and not result.runs[0].weights for result in section.finished)
    return unlisted or len(section.data.features) > MOST_WEIGHTS


def _is_small(data: DataSummary) -> bool:
    return len(data.inputs) <= FEW_INPUTS and len(data.classes) <= FEW_CLASSES


def _boundaries(section: Section) -> Iterator[Block]:
    data = section.data
    sums = [
        (f"{result.learner}, {name}" if name else result.learner, _terms(weights, data.inputs))
        for result in section.finished
        for name, weights in _written_weights(result.runs[0], data).items()
    ]
    if sums:
        yield Heading(f"Boundary: {_rule(data)}", 2)
        yield Equations(sums)


def _heaviest(section: Section) -> Iterator[Block]:
    """Of the best learner that has weights."""
    if not (result := next((each for each in section.finished if each.heaviest), None)):
        return
    classes = list(section.data.classes)
    yield Heading(f"What weighs most in {result.learner}", 2)
    if len(classes) > 2:
        yield Paragraph(", ".join(list(result.heaviest)[:NAMES_A_SIDE]))
        return
    for name, sign in zip(reversed(classes), (1, -1), strict=True):
        if inputs := [each for each, weight in result.heaviest.items() if weight * sign > 0]:
            yield Paragraph(
                f"Towards {class_name(name)}: {', '.join(inputs[:NAMES_A_SIDE])}", "note"
            )


def _trained(section: Section) -> Iterator[Block]:
    for result in section.finished:
        run = result.runs[0]
        if written := _written_weights(run, section.data):
            yield from _weights(written, result.heaviest, section.data)
        else:
            yield from _heaviest(section)
        if _is_small(section.data):
            yield from _boundaries(section)
        if run.margin is not None:
            meaning = "the least signed distance of a row from the boundary"
            yield Paragraph(f"Margin: {number(run.margin, 4)} ({meaning})")


def _weights(
    written: dict[str, list[str]], heaviest: dict[str, float], data: DataSummary
) -> Iterator[Block]:
    names = ["bias", *data.inputs]
    places = list(range(1, len(names)))
    cuts = []
    if len(places) > MOST_WEIGHTS:
        # With a line a class, a heavy weight is named "input (class)".
        endings = [f" ({name})" if name else "" for name in written]
        sizes = {p: max(abs(heaviest.get(names[p] + end, 0)) for end in endings) for p in places}
        heavy = sorted(filter(sizes.get, places), key=lambda place: -sizes[place])
        places = (heavy or places)[:MOST_WEIGHTS]
        which = "the {} that weigh most once standardised" if heavy else "the first {}"
        cuts.append(f"of {counted(len(data.inputs), 'input')}, {which.format(len(places))}")
    if len(data.classes) > MOST_CLASSES:
        cuts.append(f"of {len(data.classes):,} classes, the first {MOST_CLASSES}")
    rows = [[names[place], *(line[place] for line in written.values())] for place in [0, *places]]
    yield Heading("Weights, in the data's own units", 2)
    yield TextTable(["input", *(name or "weight" for name in written)], rows)
    if cuts:
        yield Paragraph(f"Shown: {'; '.join(cuts)}. --format json has all.", "note")
    if not _is_small(data):
        yield Paragraph(f"The rule: {_rule(data)}.", "note")


def traces(section: Section) -> Iterator[Block]:
    for learner, trace in traces_of(section).items():
        yield Heading(f"Trace of {learner}: {counted(len(trace), 'update')}", 2)
        if not trace:
            continue
        classes = list(section.data.classes)
        yield Paragraph(
            f"The label +1 stands for {classes[-1]}, and -1 for {classes[0]}. "
            "The score is the row's before the update; the weights are those after it."
        )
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
        return f"predicts {class_name(list(data.classes)[1])} where the sum is 0 or more"
    return "the class with the highest sum wins"


def _written_weights(run: Run, data: DataSummary) -> dict[str, list[str]]:
    """Class -> bias and weights. Two classes have one line, which has no name."""
    lines: dict[str, list[object]] = {"": [run.bias, *(run.weights or [])]}
    if isinstance(run.bias, list):
        lines = {
            name: [bias, *weights]
            for name, bias, weights in zip(
                data.classes, run.bias[:MOST_CLASSES], run.weights or [], strict=False
            )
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
