"""The types of the options as Python keywords, which take objects where a flag takes text."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from bakeoff.core.numeric.orders import Order
from bakeoff.core.results.options import Scale

Place: TypeAlias = str | PathLike[str]
Names: TypeAlias = str | Sequence[str | int]


class DataKeywords(TypedDict, total=False):
    target: str | int
    features: Names
    drop: Names
    categorical: Names
    classes: Names
    positive: object
    header: bool
    separator: str
    decimal: Literal[".", ","]
    missing: Names
    exact_text: bool
    encoding: str
    sheet: str | int
    split: Literal["auto", "random", "blocks"]
    groups: Any  # a column's name, or a value for each row
    time: str | int
    plugins: Place | Sequence[Place]
    recipe: Place
    seed: int
    format: str
    out: Place | Sequence[Place]
    plots: Place
    force: bool


class TrainKeywords(DataKeywords, total=False):
    epochs: int
    order: Order
    scale: Scale
    tol: float | None
    transform: str | Sequence[str]
    balance: Literal["auto", "on", "off"]
    tune: bool
    sweep: str | Sequence[str] | Mapping[str, Sequence[Any]]
    metric: str | Callable[..., Any] | None  # a function takes the true and the predicted labels
    trace: bool
    per_update: bool
    jobs: int | None
    timeout: float | None
    debug: bool
    save: Place


class CompareKeywords(TrainKeywords, total=False):
    cv: Any  # a number of folds, or a scikit-learn splitter
    repeats: int
    test_size: float
    test: Any  # a path, a frame, or (X, y)
    train_only: bool
    redraw: bool
    significance: Literal["auto", "corrected-t"]
    explain: bool
    checkpoint: Place
    cluster: str
    executor: Any  # a concurrent.futures.Executor, or a Dask Client


class GradeKeywords(TrainKeywords, total=False):
    against: str
    adapter: Place
    data: Place | Sequence[Place]
    feedback: Place
