"""The commands for Python callers. Each takes the command's own path, with objects for names."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from bakeoff.core.commands import comparison, inspection
from bakeoff.core.commands import train as training
from bakeoff.core.commands.keywords import (
    CompareKeywords,
    DataKeywords,
    GradeKeywords,
    Place,
    TrainKeywords,
)
from bakeoff.core.commands.outputs import Outputs
from bakeoff.core.commands.recipes import DEFAULT_RECIPE
from bakeoff.core.commands.result import Remains, Winner
from bakeoff.core.commands.result import Result as Result
from bakeoff.core.commands.saved_results import read_result
from bakeoff.core.commands.session import Objects, Session, open_session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.registry.choosing import Wanted
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.document import Document
from bakeoff.core.results.options import GRADING_DEFAULTS, SHORT_TIMEOUT
from bakeoff.core.results.storage import kind_of

if TYPE_CHECKING:
    from bakeoff.core.commands.model import TrainedModel

OF_SCORES = {
    "roc_auc_score": "roc_auc",
    "average_precision_score": "average_precision",
    "log_loss": "log_loss",
}


def compare(
    data: Any = None, y: Any = None, *, learners: Any = None, **options: Unpack[CompareKeywords]
) -> Result:
    """Compare learners on a dataset's name, a path, a list of those, a frame, or `X` and `y`.

    `learners` holds specs such as "pocket:eta=0.1", `@learner` functions, fit/predict classes and
    scikit-learn estimators; a dict gives them labels. Options are named as the command's flags.
    Learners run in this process unless `timeout` is given.
    """
    remains, usual = Remains(), {"recipe": DEFAULT_RECIPE} if data is None else {}
    with _opened(data, y, learners, usual | _set(options)) as (session, outputs):
        session.keeps = "fitted"
        return _result(session, outputs, comparison.compare(session, remains.add), remains)


def train(
    data: Any = None, y: Any = None, *, learner: Any = None, **options: Unpack[TrainKeywords]
) -> "TrainedModel":
    """Train one learner on all rows. The model has `predict`, `predict_proba` and `save`."""
    from bakeoff.core.commands.model import TrainedModel
    from bakeoff.core.fit.saving import model_from

    with _opened(data, y, None if learner is None else [learner], options) as (session, outputs):
        document, tally = training.trained(session, wants_model=True)
        _result(session, outputs, document)
    (found,) = document.results
    if found.status != "ok":
        raise InputError(f"{found.learner} has no model: {found.reason}")
    outcome = tally.outcomes[0]
    fitted = outcome.fitted or model_from(outcome.saved or b"", found.learner, trust=True)
    return TrainedModel(fitted, found.learner, document.settings)


def inspect(data: Any = None, y: Any = None, **options: Unpack[DataKeywords]) -> Result:
    """How data is read, and what the audit finds in it."""
    with _opened(data, y, None, options) as (session, outputs):
        return _result(session, outputs, inspection.inspect_data(session))


def grade(files: Place | Sequence[Place], **options: Unpack[GradeKeywords]) -> Result:
    """Grade submissions against a reference, each in a process of its own."""
    from bakeoff.core.commands import grade as grading

    paths = [
        os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)
    ]
    with open_session(options, GRADING_DEFAULTS, SHORT_TIMEOUT) as session:
        session.inputs += paths
        outputs = Outputs.of(session)
        return _result(session, outputs, grading.grade(session, paths))


def assign(folder: Place, **options: Unpack[GradeKeywords]) -> list[Path]:
    """Write an assignment for the reference `against`. Returns its files."""
    from bakeoff.core.commands import assign as assigning

    with open_session(options, GRADING_DEFAULTS, SHORT_TIMEOUT) as session:
        return assigning.assign(session, os.fspath(folder))


def load(path: Place, *, trust: bool = False) -> Any:
    """A saved model or result. A model that holds code loads only with `trust`."""
    if not os.path.isfile(path):
        raise InputError(f"no such file: {path}")
    if kind_of(Path(path)) == "model":
        from bakeoff.core.commands.model import TrainedModel

        return TrainedModel.load(path, trust=trust)
    return Result(read_result(os.fspath(path)), Registry(Workers(None)), [])


def _set(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def _opened(
    data: Any, y: Any, learners: Any, options: Mapping[str, Any]
) -> Iterator[tuple[Session, Outputs]]:
    flags, objects = _set(options), Objects(learners=_wanted(learners))
    if isinstance(y, str):
        flags["target"], y = y, None
    items = data if isinstance(data, list | tuple) and y is None else [] if data is None else [data]
    if not all(map(_is_name, items)):
        objects.table = table_from("data", data, y)
    elif y is not None:
        raise InputError("y goes with an array or a DataFrame; name a file's label with target=")
    else:
        flags["data"] = items
    flags["learners"] = [thing for _, thing in objects.learners if isinstance(thing, str)]
    objects.executor = flags.pop("executor", None)
    if callable(flags.get("metric")):
        metric = _metric(flags.pop("metric"))
        if isinstance(metric, str):
            flags["metric"] = metric
        else:
            objects.metric = metric
    if hasattr(flags.get("cv"), "get_n_splits"):
        if others := flags.keys() & {"repeats", "test_size", "test", "train_only"}:
            raise InputError(f"a splitter decides every split, so it cannot go with {min(others)}")
        objects.cv = flags.pop("cv")
    if not isinstance(flags.get("groups", ""), str | int):
        objects.groups = flags.pop("groups")
    if not isinstance(flags.get("time", ""), str | int):
        raise InputError(
            "time takes a column's name, not values: add them to the frame, as in "
            "compare(frame.assign(day=days), time='day')"
        )
    if not _is_name(flags.get("test", "")):
        test = flags.pop("test")
        objects.test = table_from("the test rows", *(test if isinstance(test, tuple) else [test]))
    with open_session(flags) as session:
        session.objects = objects
        yield session, Outputs.of(session)


def _metric(function: Callable[..., Any]) -> str | Callable[..., Any]:
    """A function gets predicted labels, which scikit-learn's would take for scores in silence."""
    plain = getattr(function, "func", function)
    if not getattr(plain, "__module__", "").startswith("sklearn.metrics"):
        return function
    name, wanted = getattr(plain, "__name__", "a scorer"), list(signature(plain).parameters)
    if name in OF_SCORES and plain is function:
        return OF_SCORES[name]
    if name in OF_SCORES or wanted[1] not in ("y_pred", "y2"):
        raise InputError(
            f"metric takes a function of the true and the predicted labels, which {name} is not; "
            f"for scores or probabilities, name one of {', '.join(OF_SCORES.values())}"
        )
    return function


def _is_name(thing: object) -> bool:
    return isinstance(thing, str | os.PathLike)


def _wanted(learners: Any) -> list[Wanted]:
    if isinstance(learners, Mapping):
        pairs: list[Wanted] = [(str(label), thing) for label, thing in learners.items()]
    else:
        several = isinstance(learners, list | tuple) or learners is None
        pairs = [(None, thing) for thing in ((learners or ()) if several else [learners])]
    return [(label, thing.spec if isinstance(thing, Winner) else thing) for label, thing in pairs]


def _result(
    session: Session, outputs: Outputs, document: Document, remains: Remains | None = None
) -> Result:
    outputs.write(document)
    if session.workers.cancel.is_set():
        raise KeyboardInterrupt  # a caller's loop must not run on with a partial result
    return Result(document, session.registry, session.inputs, remains)
