"""Train classifiers side by side and learn whether the difference is real."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bakeoff.core.contract import Step, Update, learner
from bakeoff.core.errors import InputError
from bakeoff.core.models import Linear

if TYPE_CHECKING:
    from bakeoff.core.api import Result, compare
    from bakeoff.core.classifier import Classifier as Classifier
    from bakeoff.core.conformance import checks
    from bakeoff.core.hookspecs import hookimpl
    from bakeoff.core.report import Report

# Classifier is left out, so that `import *` works without scikit-learn.
__all__ = [
    "InputError",
    "Linear",
    "Report",
    "Result",
    "Step",
    "Update",
    "checks",
    "compare",
    "hookimpl",
    "learner",
]

_IMPORTED_ON_DEMAND = {
    "Classifier": "classifier",
    "Report": "report",
    "Result": "api",
    "checks": "conformance",
    "compare": "api",
    "hookimpl": "hookspecs",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _IMPORTED_ON_DEMAND:
        raise AttributeError(f"module 'bakeoff' has no attribute '{name}'")
    return getattr(import_module(f"bakeoff.core.{_IMPORTED_ON_DEMAND[name]}"), name)
