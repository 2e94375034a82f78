"""Where a command's reports go: checked before any work, written after it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.document import Document
from bakeoff.core.results.options import Destination
from bakeoff.core.results.overwriting import check_outputs, check_replaceable
from bakeoff.core.results.report import Report
from bakeoff.core.results.storage import write_atomically

WITHOUT_FIGURES = ("terminal", "csv", "markdown", "latex")


class Outputs:
    def __init__(self, registry: Registry, to: Destination, inputs: Sequence[str | Path]) -> None:
        check_outputs([*to.out, *filter(None, [to.save])], inputs)
        self.registry, self.to, self.inputs = registry, to, inputs
        self.shown = registry.find_report((to.format or "terminal").lower())
        self.reports: dict[Path, Report] = {}
        for path in map(Path, to.out):
            if not path.suffix:
                raise InputError(
                    f"{path} needs an extension, such as .html or .json, for its format"
                )
            self.reports[path] = registry.find_report(path.suffix.lower())
            check_replaceable(path, "result", to.force)
        if to.save:
            check_replaceable(Path(to.save), "model", to.force)
        for folder in map(Path, filter(None, (to.plots, to.feedback))):
            existing = next(p for p in (folder, *folder.parents) if p.exists())
            if not existing.is_dir():
                raise InputError(f"cannot write to the folder {folder}: {existing} is a file")
            check_outputs([existing / "figure"], ())

    @classmethod
    def of(cls, session: Session) -> "Outputs":
        """The session learns what its reports will need."""
        outputs = cls(session.registry, session.destination, session.inputs)
        session.draws = outputs.draws
        session.checks = [r.check for r in (outputs.shown, *outputs.reports.values()) if r.check]
        return outputs

    @property
    def draws(self) -> bool:
        """Whether figures are drawn, or can be later, as from JSON."""
        reports = (self.shown, *self.reports.values())
        return bool(self.to.plots) or any(each.name not in WITHOUT_FIGURES for each in reports)

    def write(self, document: Document) -> list[str]:
        """Write what can be written, and only then complain of what could not. Says what was.

        The JSON goes first and figures last: all else can be drawn from it after an interruption.
        """
        written, problems = [], []
        order = ("json", *WITHOUT_FIGURES)
        for path, report in sorted(
            self.reports.items(), key=lambda pair: (*order, pair[1].name).index(pair[1].name)
        ):
            try:
                write_atomically(path, report.render(document))
                written.append(str(path))
            except InputError as problem:
                problems.append(problem)
        if self.to.feedback:
            pages: Any = self.registry.find_report("feedback").render(document)
            written.append(self._fill(Path(self.to.feedback), pages, "page"))
        if self.to.plots:
            written.append(
                self._fill(Path(self.to.plots), self.registry.figures(document), "figure")
            )
        if problems:
            raise problems[0]
        return written

    def _fill(self, folder: Path, files: Mapping[str, str | bytes], noun: str) -> str:
        folder.mkdir(parents=True, exist_ok=True)
        check_outputs([folder / name for name in files], self.inputs)
        for name, content in files.items():
            write_atomically(folder / name, content)
        return f"{counted(len(files), noun)} in {folder}"
