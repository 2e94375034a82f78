"""Data made from a formula or a seed."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric.arrays import Floats

MAX_CELLS = 100_000_000
ATTEMPTS = 200

Count: TypeAlias = Annotated[int, Allowed("integer", at_least=2)]
Extra: TypeAlias = Annotated[int, Allowed("integer", at_least=0)]
Size: TypeAlias = Annotated[float, Allowed("number", above=0, at_most=1e9)]
Data: TypeAlias = tuple[dict[str, Floats], Floats]


def linear(
    *,
    rows: Count = 100,
    features: Annotated[int, Allowed("integer", at_least=1, at_most=2_000)] = 2,
    margin: Annotated[float, Allowed("number", at_least=0, at_most=0.9)] = 0.0,
    noise: Annotated[float, Allowed("number", at_least=0, at_most=0.5)] = 0.0,
    test: Extra = 0,
    rng: np.random.Generator,
) -> tuple[Any, ...]:
    """Uniform points in [-1, 1]^features, labelled by a random line; `test` more to test on."""
    _check_size((rows + test) * features)
    for _ in range(ATTEMPTS):
        # The target passes through random points of the same cube.
        anchors = rng.uniform(-1, 1, (features, features))
        normal = np.linalg.solve(anchors, np.ones(features))
        length = float(np.linalg.norm(normal))
        points, distances = _outside_margin(rows + test, normal / length, 1 / length, margin, rng)
        labels = np.where(distances >= 0, 1.0, -1.0)
        if len(points) == rows + test and np.ptp(labels[:rows]):
            break
    else:
        raise InputError(f"linear found no line with a margin of {margin} and rows on both sides")
    labels *= rng.choice((-1.0, 1.0))
    for part in (labels[:rows], labels[rows:]):
        part[rng.choice(len(part), round(noise * len(part)), replace=False)] *= -1
    train = _named(points[:rows], labels[:rows])
    return (*train, *_named(points[rows:], labels[rows:])) if test else train


def _outside_margin(
    count: int, normal: Floats, offset: float, margin: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Up to `count` points no nearer to the line than `margin`, and their signed distances."""
    points = np.empty((0, len(normal)))
    for _ in range(ATTEMPTS):
        if len(points) == count:
            break
        drawn = rng.uniform(-1, 1, (count - len(points), len(normal)))
        points = np.vstack((points, drawn[np.abs(drawn @ normal - offset) >= margin]))
    return points, points @ normal - offset


def double_moon(
    *,
    rows: Count = 1000,
    gap: Annotated[float, Allowed("number", at_least=-1e9, at_most=1e9)] = 1.0,
    radius: Size = 10.0,
    width: Size = 6.0,
    test: Extra = 0,
    rng: np.random.Generator,
) -> tuple[Any, ...]:
    """Haykin's two half rings; a line separates them when the gap is above 0."""
    _check_size((rows + test) * 2)

    def moons(count: int) -> Data:
        labels = np.resize([1.0, -1.0], count)
        angle = rng.uniform(0, np.pi, count)
        reach = radius + rng.uniform(-width / 2, width / 2, count)
        points = np.column_stack((reach * np.cos(angle), labels * reach * np.sin(angle)))
        points[labels < 0] += (radius, -gap)
        return _named(points, labels)

    return (*moons(rows), *moons(test)) if test else moons(rows)


def and_() -> Data:
    """The truth table of AND."""
    return _truth_table(np.logical_and)


def or_() -> Data:
    """The truth table of OR."""
    return _truth_table(np.logical_or)


def xor() -> Data:
    """The truth table of XOR, which no line separates."""
    return _truth_table(np.logical_xor)


def li_hang() -> Data:
    """The three points of example 2.1 in Li Hang's Statistical Learning Methods."""
    return _named(np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1.0, 1.0, -1.0]))


def ties() -> Data:
    """Whole numbers on which a perceptron's score is often exactly 0."""
    cells = np.arange(25) * 7 % 25
    points = np.column_stack(np.divmod(cells, 5)) - 2.0
    labels = np.where(points.sum(axis=1) > 0, 1.0, -1.0)
    labels[::6] *= -1
    return _named(points, labels)


def _truth_table(gate: np.ufunc) -> Data:
    inputs = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return _named(inputs, np.where(gate(*inputs.T), 1.0, -1.0))


def _named(points: Floats, labels: Floats) -> Data:
    return {f"x{number}": column for number, column in enumerate(points.T, 1)}, labels


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"that is {cells:,} numbers; generated data has at most {MAX_CELLS:,}")


DATASETS: list[Callable[..., Any]] = [linear, double_moon, and_, or_, xor, li_hang, ties]
