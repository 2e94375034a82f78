"""Where a command's reports go: checked before any work, written after it."""

from collections.abc import Sequence
from pathlib import Path

from bakeoff.core.contract.errors import InputError
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.document import Document
from bakeoff.core.results.report import Report
from bakeoff.core.results.storage import check_outputs, write_atomically

WITHOUT_FIGURES = ("terminal", "csv", "markdown", "latex")


def may_draw(report: Report) -> bool:
    """Whether figures are drawn in it, or can be from it, as from JSON."""
    return report.name not in WITHOUT_FIGURES


class Outputs:
    def __init__(
        self,
        registry: Registry,
        paths: Sequence[str | Path],
        plots: str | Path | None,
        inputs: Sequence[str | Path],
        others: Sequence[str | Path] = (),
    ) -> None:
        """`others` are further files that the command will write."""
        check_outputs([*paths, *others], inputs)
        self.registry, self.inputs, self.plots = registry, inputs, Path(plots) if plots else None
        self.reports = {}
        for path in map(Path, paths):
            if not path.suffix:
                raise InputError(
                    f"{path} needs an extension, such as .html or .json, for its format"
                )
            self.reports[path] = registry.find_report(path.suffix.lower())
        if self.plots:
            existing = next(p for p in (self.plots, *self.plots.parents) if p.exists())
            if not existing.is_dir():
                raise InputError(f"cannot write figures to {self.plots}: {existing} is a file")
            check_outputs([existing / "figure"], ())

    @property
    def draws(self) -> bool:
        return bool(self.plots) or any(map(may_draw, self.reports.values()))

    def write(self, document: Document) -> list[Path]:
        """Write what can be written, and only then complain of what could not."""
        written, problems = [], []
        for path, report in self.reports.items():
            try:
                write_atomically(path, report.render(document))
                written.append(path)
            except InputError as problem:
                problems.append(problem)
        if self.plots:
            figures = self.registry.figures(document)
            self.plots.mkdir(parents=True, exist_ok=True)
            check_outputs([self.plots / name for name in figures], self.inputs)
            for name, image in figures.items():
                write_atomically(self.plots / name, image)
                written.append(self.plots / name)
        if problems:
            raise problems[0]
        return written
