"""The built-in plugin. It reaches bakeoff by an entry point and hooks, as any other does."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from bakeoff.core.contract.hooks import hookimpl
from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.presets import Preset
from bakeoff.core.results.document import Document
from bakeoff.core.results.report import Report
from bakeoff.core.results.storage import document_json
from bakeoff.plugins.datasets import generated, iris
from bakeoff.plugins.learners import LEARNERS
from bakeoff.plugins.learners.short_names import PRESETS
from bakeoff.plugins.reports import REPORTS


@hookimpl
def bakeoff_learners() -> list[Learner | Preset]:
    return [*LEARNERS, *PRESETS]


@hookimpl
def bakeoff_datasets() -> list[Callable[..., Any]]:
    return [iris.iris, iris.iris_subset, *generated.DATASETS]


@hookimpl
def bakeoff_reports() -> list[Report]:
    return [
        *REPORTS,
        Report("json", (".json",), document_json),
        Report("notebook", (), _on_demand("html", "fragment")),
        Report("matplotlib", (), _on_demand("figures", "overview")),
    ]


@hookimpl
def bakeoff_recipes() -> list[Path]:
    return sorted(Path(__file__).with_name("recipes").glob("*.toml"))


@hookimpl
def bakeoff_formats() -> list[Any]:
    from bakeoff.plugins.formats import FORMATS

    return FORMATS


@hookimpl
def bakeoff_figures() -> list[Callable[[Document], dict[str, bytes]]]:
    return [_on_demand("figures", "figure_files")]


def _on_demand(module: str, function: str) -> Callable[[Document], Any]:
    name = f"bakeoff.plugins.reports.{module}"
    return lambda document: getattr(import_module(name), function)(document)
