"""Opens a saved result, and refuses one whose parts do not fit together."""

from collections.abc import Iterator

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import DataSummary, Document, LearnerResult, Run
from bakeoff.core.results.storage import read_json
from bakeoff.core.stats.metrics import TITLES

ALWAYS_SAVED = set(TITLES) - {"average_precision", "log_loss"}  # older results lack these two


def read_result(path: str) -> Document:
    document = read_json(path, Document, "result")
    for part, fits in _requirements(document):
        if not fits:
            raise InputError(f"{path} is damaged: its {part} do not fit the rest")
    return document


def _requirements(document: Document) -> Iterator[tuple[str, bool]]:
    datasets = {data.name: data for data in document.datasets}
    yield "datasets", bool(datasets)
    for data in datasets.values():
        yield "classes", bool(data.classes) and min(data.classes.values()) > 0
        for points in filter(None, (data.scatter, data.plane)):
            lengths = {len(v) for v in (points.x, points.y, points.classes, points.tested)}
            yield (
                "points",
                len(lengths) == 1 and set(points.classes) <= set(range(len(data.classes))),
            )
    trained = {result.dataset for result in document.results}
    yield "results", trained == (set(datasets) if document.kind in ("compare", "train") else set())
    for result in document.results:
        yield from _result_requirements(result, datasets[result.dataset], document.metric)
    rows = {(result.dataset, result.learner) for result in document.results}
    yield (
        "comparisons",
        all({(c.dataset, c.a), (c.dataset, c.b)} <= rows for c in document.comparisons),
    )
    yield "winners", {(name, best.learner) for name, best in document.best.items()} <= rows


def _result_requirements(
    result: LearnerResult, data: DataSummary, metric: str
) -> Iterator[tuple[str, bool]]:
    yield "protocols", data.protocol is not None
    if result.status == "ok":
        yield "runs", data.protocol is not None and len(result.runs) == data.protocol.splits > 0
        scored = [result.metrics, *(run.metrics for run in result.runs)]
        yield "metrics", all(set(scores or ()) >= {*ALWAYS_SAVED, metric} for scores in scored)
    if region := result.region:
        yield "regions", all(len(line) == 3 for line in region.lines or ())
        yield "regions", len({(len(row) % 2, sum(row[1::2])) for row in region.runs or ()}) <= 1
    for run in result.runs:
        yield "weights", _weights_fit(run, len(data.inputs))
        shape = {len(run.confusion), *map(len, run.confusion)} if run.confusion else set()
        yield "confusion matrices", shape <= {len(data.classes)}


def _weights_fit(run: Run, width: int) -> bool:
    lines = run.weights if isinstance(run.bias, list) else [run.weights] if run.weights else []
    if isinstance(run.bias, list) and len(run.bias) != len(lines or ()):
        return False
    rows = [*(lines or ()), *(entry.weights for entry in run.trace or ())]
    return all(isinstance(row, list) and len(row) == width for row in rows)
