"""`bakeoff.compare` for Python callers: the command's own code path, with its result."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from bakeoff.core.commands import comparison
from bakeoff.core.commands.outputs import Outputs
from bakeoff.core.commands.recipes import DEFAULT_RECIPE
from bakeoff.core.commands.session import open_session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.table import Table
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.document import Document
from bakeoff.core.results.storage import document_json

if TYPE_CHECKING:
    import pandas


class Result:
    """A finished comparison. `document` holds all of it, field for field as in the JSON."""

    def __init__(self, document: Document, registry: Registry, inputs: list[str | Path]) -> None:
        self.document, self._registry = document, registry
        self._inputs = [Path(path).resolve() for path in inputs]

    def to_dict(self) -> dict[str, Any]:
        parsed: dict[str, Any] = msgspec.json.decode(document_json(self.document))
        return parsed

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each dataset and learner, with every metric's mean and spread."""
        import pandas

        rows = []
        for result in self.document.results:
            row = {key: getattr(result, key) for key in ("dataset", "learner", "status", "rank")}
            for name, spread in (result.metrics or {}).items():
                row |= {name: spread.mean, f"{name}_std": spread.std}
            for key in ("train_error", "epochs", "updates", "seconds"):
                row[key] = pandas.Series([getattr(r, key) for r in result.runs], dtype=float).mean()
            rows.append(row | {"reason": result.reason})
        return pandas.DataFrame(rows).astype({"rank": "Int64"})

    def save(self, path: str | Path) -> None:
        """Write the report that the extension names: .json, .html, .md, .csv, .tex, .png ..."""
        Outputs(self._registry, [path], None, self._inputs).write(self.document)

    def plot(self) -> Any:
        """A matplotlib figure of the data, the curves and the decision regions."""
        return self._registry.find_report("matplotlib").render(self.document)

    def __repr__(self) -> str:
        return str(self._registry.find_report("terminal").render(self.document))

    def _repr_html_(self) -> str:
        return str(self._registry.find_report("notebook").render(self.document))


def compare(data: Any = None, y: Any = None, *, learners: Any = None, **options: Any) -> Result:
    """Compare learners on a dataset's name, a path, a DataFrame, or arrays `X` and `y`.

    `learners` holds specs such as "pocket:eta=0.1", `@learner` functions, fit/predict classes and
    scikit-learn estimators; a dict gives them labels. Options are named as the command's flags.
    Learners run in this process unless `timeout` is given.
    """
    if isinstance(y, str):
        options, y = options | {"target": y}, None
    items = data if isinstance(data, list | tuple) and y is None else [] if data is None else [data]
    are_names = all(isinstance(item, str | os.PathLike) for item in items)
    if are_names and y is not None:
        raise InputError("y goes with an array or a DataFrame; name a file's label with target=")
    tables: list[Table] = [] if are_names else [table_from("data", data, y)]
    chosen: list[tuple[str | None, Any]]
    if isinstance(learners, Mapping):
        chosen = [(str(label), thing) for label, thing in learners.items()]
    else:
        several = isinstance(learners, list | tuple) or learners is None
        chosen = [(None, thing) for thing in ((learners or ()) if several else [learners])]
    specs = [thing for _, thing in chosen if isinstance(thing, str)]
    flags = (
        {"recipe": None if items else DEFAULT_RECIPE}
        | options
        | {"data": items if are_names else (), "learners": specs}
    )
    with open_session(flags) as session:
        to = session.destination
        outputs = Outputs(session.registry, to.out, to.plots, session.inputs)
        document = comparison.compare(session, tables, chosen)
        if session.workers.cancel.is_set():
            raise KeyboardInterrupt  # a caller's loop must not run on with a partial result
    if tables or len(specs) < len(chosen):
        document.command = None
    outputs.write(document)
    return Result(document, session.registry, session.inputs)
