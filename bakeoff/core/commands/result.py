"""A finished command, as Python callers get it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from bakeoff.core.commands.heat import Heat
from bakeoff.core.commands.outputs import Outputs
from bakeoff.core.contract.errors import InputError
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.labels import labels_of
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import Document
from bakeoff.core.results.options import Destination
from bakeoff.core.results.storage import document_json

if TYPE_CHECKING:
    import pandas


class Winner(str):
    """A learner's label. As `learner=`, it stands for that learner, even a caller's own object."""

    spec: LearnerSpec


class Remains:
    """What a Result keeps of the races, beyond the document."""

    def __init__(self) -> None:
        self.specs: dict[str, LearnerSpec] = {}
        self.answers: list[dict[str, Any]] = []  # columns, for each learner and split
        self.undrawn: list[tuple[Plane, Fitted] | None] = []  # one for each of the results

    def add(self, heat: Heat) -> None:
        race, data = heat.race, heat.contest.splitter.data
        labels, sources = np.array(labels_of(data.schema)), (data.test or data).rows
        for tally, result in zip(race.tallies, heat.results, strict=True):
            self.specs[result.learner] = tally.spec
            fitted = tally.outcomes[0].fitted if result.status == "ok" else None
            plane = race.extras.plane
            self.undrawn.append((plane, fitted) if plane and fitted and not result.region else None)
            for index in range(race.splits) if result.status == "ok" else ():
                if said := tally.outcomes[index].answers:
                    tested, scores = race.tested[index], said.scores
                    self.answers.append(
                        {
                            "dataset": data.name,
                            "row": tested.rows if sources is None else sources[tested.rows],
                            "split": index + 1,
                            "learner": result.learner,
                            "truth": (labels, tested.y),
                            "prediction": (labels, said.predicted),
                            "score": np.nan
                            if scores is None
                            else scores
                            if scores.ndim == 1
                            else scores.max(axis=1),
                        }
                    )


class Result:
    """`document` holds all of it, field for field as in the JSON."""

    def __init__(
        self,
        document: Document,
        registry: Registry,
        inputs: Sequence[str | Path],
        remains: Remains | None = None,
    ) -> None:
        self.document, self._registry, self._remains = document, registry, remains or Remains()
        self._inputs = [Path(path).resolve() for path in inputs]

    @property
    def best(self) -> str:
        """The winner, for `bakeoff.train(data, learner=result.best)`. In a study, by rank."""
        document = self.document
        winners = [best.learner for best in document.best.values()]
        if len(document.datasets) > 1 and winners:
            winners = list(document.overall.mean_ranks if document.overall else ())
        if not winners:
            raise InputError("this result has no winner: no learner was scored on test rows")
        if winners[0] not in self._remains.specs:
            return winners[0]
        winner = Winner(winners[0])
        winner.spec = self._remains.specs[winner]
        return winner

    def to_dict(self) -> dict[str, Any]:
        parsed: dict[str, Any] = msgspec.json.decode(document_json(self.document))
        return parsed

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each dataset and learner, each inspected column, or each submission."""
        import pandas

        document = self.document
        if document.kind == "grade":
            return pandas.DataFrame(msgspec.to_builtins(document.submissions))
        if document.kind == "inspect":
            columns = ((data.name, each) for data in document.datasets for each in data.columns)
            return pandas.DataFrame(
                {"dataset": name} | msgspec.to_builtins(c) for name, c in columns
            )
        rows = []
        for result in document.results:
            row = {key: getattr(result, key) for key in ("dataset", "learner", "status", "rank")}
            for name, spread in (result.metrics or {}).items():
                row |= {name: spread.mean, f"{name}_std": spread.std}
            for key in ("train_error", "epochs", "updates", "seconds"):
                row[key] = pandas.Series([getattr(r, key) for r in result.runs], dtype=float).mean()
            rows.append(row | {"reason": result.reason})
        return pandas.DataFrame(rows).astype({"rank": "Int64"})

    def predictions(self) -> "pandas.DataFrame":
        """Each learner's answer for each test row of each split. Rows and splits count from 1."""
        import pandas

        if not self._remains.answers:
            raise InputError("this result has no test predictions; a saved file never holds them")
        frames = []
        for columns in self._remains.answers:
            named = {key: np.take(*columns[key]) for key in ("truth", "prediction")}
            frames.append(pandas.DataFrame(columns | named | {"row": columns["row"] + 1}))
        return pandas.concat(frames, ignore_index=True)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write the report that the extension names: .json, .html, .md, .csv, .tex, .png ..."""
        outputs = Outputs(self._registry, Destination(out=(str(path),), force=force), self._inputs)
        outputs.write(self._with_regions() if outputs.draws else self.document)

    def plot(self) -> Any:
        """A matplotlib figure of the data, the curves and the decision regions."""
        return self._registry.find_report("matplotlib").render(self._with_regions())

    def _with_regions(self) -> Document:
        """Only a figure shows a curved boundary, so it is worked out when one is first wanted."""
        for result, undrawn in zip(self.document.results, self._remains.undrawn, strict=False):
            if undrawn:
                result.region = msgspec.structs.replace(undrawn[0], is_drawn=True).region(
                    undrawn[1]
                )
        self._remains.undrawn = []
        return self.document

    def __repr__(self) -> str:
        return str(self._registry.find_report("terminal").render(self.document))

    def _repr_html_(self) -> str:
        return str(self._registry.find_report("notebook").render(self.document))
