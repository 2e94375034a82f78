"""`online`: the one loop behind every rule that learns from a row at a time."""

import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Epochs, LossFunction, Step, Stop
from bakeoff.core.contract.models import ContractError, Linear
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.contract.trace import Trace
from bakeoff.core.contract.walk import Walk
from bakeoff.core.numeric.arrays import Floats, Matrix

Init: TypeAlias = Annotated[
    str | tuple[float, ...], Allowed("numbers", ("zeros", "uniform", "normal"))
]
Pick: TypeAlias = Literal["next", "random"]
MaxUpdates: TypeAlias = Annotated[int | None, Allowed("integer", ("none",), at_least=1)]


class OnlineStep(Step):
    """A step of which these three are certain."""

    model: Linear
    trace: Trace = None  # type: ignore[assignment]
    start: Linear = None  # type: ignore[assignment]


def online(
    rule: Callable[..., float],
    X: Matrix,
    y: Floats,
    epochs: Epochs,
    *arguments: Any,
    init: Init = "zeros",
    pick: Pick = "next",
    max_updates: MaxUpdates = None,
    rng: np.random.Generator | None = None,
    loss: LossFunction | None = None,
    always: bool = False,
    then: Callable[[OnlineStep], Step] = lambda step: step,
) -> Iterator[Step]:
    """For each row, `w += rule(score, label, *arguments) * x`. Yields a `Step` an epoch.

    A step of 0 is no update, and an epoch without an update is the last, unless `always` says
    that every row makes one. `pick="random"` and a random `init` need `rng`. `then` may change
    each step before it is yielded.
    """
    if pick not in ("next", "random"):
        raise ContractError(f"pick is next or random, not {pick!r}")
    w = first_weights(init, X, rng)
    walk = Walk(rule, arguments, X, y, w, max_updates or sys.maxsize, always)
    start = model = Linear.of(walk.w)
    # Pausing is safe only where bakeoff itself takes what is yielded; its epochs say when.
    shared = getattr(epochs, "shared", False)
    for order in epochs:
        walk.refresh()
        rows, left = np.ascontiguousarray(order, dtype=np.int64), walk.updates_left
        if pick == "random":
            rows, steps, settled = walk.at_random(rows, _needed(rng, "pick=random"))
        else:
            steps = yield from walk.in_order(rows, shared)
            settled = walk.updates_left == left and not always
        trace = Trace(walk.X, model, rows[: len(steps)], steps, always)
        model, updates = Linear.of(walk.w), left - walk.updates_left
        stop: Stop | None = "converged" if settled else None if walk.updates_left else "budget"
        yield then(OnlineStep(model, updates, loss, stop, walk.notes, trace, start))
        if stop:
            return


def first_weights(init: Init, X: Matrix, rng: np.random.Generator | None = None) -> Floats:
    """A weight a column, then the bias. `uniform` is on [0, 1); `normal` has s.d. 0.01."""
    size = np.shape(X)[-1] + 1
    if not isinstance(init, str):
        if len(init) != size:
            raise InputError(
                f"init has {len(init)} numbers, but the data needs {size}: "
                "the bias, then the weights"
            )
        return np.array([*init[1:], init[0]], dtype=np.float64)
    if init == "zeros":
        return np.zeros(size)
    if init not in ("uniform", "normal"):
        raise ContractError(f"init is zeros, uniform, normal or numbers, not {init!r}")
    random = _needed(rng, f"init={init}")
    return np.array(random.random(size) if init == "uniform" else random.normal(0.0, 0.01, size))


def _needed(rng: np.random.Generator | None, option: str) -> np.random.Generator:
    if rng is None:
        raise ContractError(f"{option} needs rng: declare it in the learner, and pass it on")
    return rng
