"""Every option of a command, named as its flag, with its default."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta

Metric: TypeAlias = Literal[
    "accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "roc_auc"
]
Order: TypeAlias = Literal["shuffle", "shuffle-once", "fixed"]
Scale: TypeAlias = Literal["standard", "minmax", "none"]

MAX_EPOCHS = 1_000_000
MAX_REPEATS = 100_000


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """None and () leave the choice to bakeoff."""

    data: tuple[str, ...] = ()
    # Columns are named, or numbered from 1.
    target: str | None = None
    features: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    positive: str | None = None

    header: bool | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    exact_text: bool = False
    encoding: str | None = None
    sheet: str | None = None

    learners: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    sweep: tuple[str, ...] = ()
    against: str | None = None

    epochs: Annotated[int, Meta(ge=1, le=MAX_EPOCHS)] = 50
    order: Order = "shuffle"
    scale: Scale = "standard"
    tol: Annotated[float, Meta(ge=0, le=1e300)] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    cv: Annotated[int, Meta(ge=2)] | None = None
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS)] | None = None
    test_size: Annotated[float, Meta(gt=0, lt=1)] | None = None
    test: str | None = None
    train_only: bool = False
    redraw: bool = False

    metric: Metric | None = None
    trace: bool = False
    per_update: bool = False

    jobs: Annotated[int, Meta(ge=1, le=1024)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=1e7)] | None = None
    debug: bool = False
