"""Train classifiers side by side and learn whether the difference is real."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Epochs, Learner, Step, Steps, Update, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.contract.nonlinear import ConstantModel, KernelModel, VotedModel
from bakeoff.core.contract.online import Init, MaxUpdates, OnlineStep, Pick, first_weights, online
from bakeoff.core.contract.parameters import Allowed, Rate
from bakeoff.core.contract.trace import Trace
from bakeoff.core.numeric.arrays import Floats, Ints, Matrix
from bakeoff.core.numeric.machine import compiled
from bakeoff.core.numeric.rows import add_row, dot, row_at

if TYPE_CHECKING:
    from bakeoff.core.commands.api import assign, compare, grade, inspect, load, train
    from bakeoff.core.commands.classifier import Classifier as Classifier
    from bakeoff.core.commands.model import TrainedModel
    from bakeoff.core.commands.result import Result
    from bakeoff.core.contract.hooks import hookimpl
    from bakeoff.core.data.reading import Format
    from bakeoff.core.data.source import Source
    from bakeoff.core.data.table import Table, Texts
    from bakeoff.core.fit.conformance import checks
    from bakeoff.core.registry.presets import Preset
    from bakeoff.core.results.report import Report

# Classifier is left out, so that `import *` does not wait for scikit-learn.
__all__ = [
    "Allowed",
    "ConstantModel",
    "Epochs",
    "Floats",
    "Format",
    "Init",
    "InputError",
    "Ints",
    "KernelModel",
    "Learner",
    "Linear",
    "Matrix",
    "MaxUpdates",
    "OnlineStep",
    "Pick",
    "Preset",
    "Rate",
    "Report",
    "Result",
    "Source",
    "Step",
    "Steps",
    "Table",
    "Texts",
    "Trace",
    "TrainedModel",
    "Update",
    "VotedModel",
    "add_row",
    "assign",
    "checks",
    "compare",
    "compiled",
    "dot",
    "first_weights",
    "grade",
    "hookimpl",
    "inspect",
    "learner",
    "load",
    "online",
    "row_at",
    "train",
]

_IMPORTED_ON_DEMAND = {
    "Classifier": "commands.classifier",
    "Format": "data.reading",
    "Preset": "registry.presets",
    "Report": "results.report",
    "Result": "commands.result",
    "Source": "data.source",
    "Table": "data.table",
    "Texts": "data.table",
    "TrainedModel": "commands.model",
    "assign": "commands.api",
    "checks": "fit.conformance",
    "compare": "commands.api",
    "grade": "commands.api",
    "hookimpl": "contract.hooks",
    "inspect": "commands.api",
    "load": "commands.api",
    "train": "commands.api",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _IMPORTED_ON_DEMAND:
        raise AttributeError(f"module 'bakeoff' has no attribute '{name}'")
    return getattr(import_module(f"bakeoff.core.{_IMPORTED_ON_DEMAND[name]}"), name)
