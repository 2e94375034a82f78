"""Two-dimensional views of the data and of a model, small enough to keep in the result."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import decide
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.encoding import input_names, stays_sparse
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.preparation import Needs, encoder_for
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.numeric.columns import scaling
from bakeoff.core.results.document import DataSummary, Points, Region
from bakeoff.core.results.options import Options

POINTS_KEPT = 600
STEPS = 128  # at least, along an axis of coarse points
GRID = 100
GRID_CELLS = 5_000_000  # points x inputs that one region may cost


class Plane(Struct):
    """The point (u, v) stands for the inputs `origin + u * axes[0] + v * axes[1]`."""

    origin: Floats
    axes: Floats
    points: Points
    is_drawn: bool  # or else a region that costs anything is not worked out

    def region(self, fitted: Fitted) -> Region | None:
        preparation = fitted.preparation
        if preparation.needs.input == "table":
            return None
        if not preparation.transforms and (own := fitted.own_lines()) is not None:
            weights = own[:, :-1]
            flat = np.column_stack((own[:, -1] + weights @ self.origin, weights @ self.axes.T))
            return Region(lines=flat.tolist()) if np.isfinite(flat).all() else None
        if not self.is_drawn:
            return None
        side = int(np.clip((GRID_CELLS / len(self.origin)) ** 0.5, 12, GRID))
        u, v = (np.linspace(*ends, side) for ends in (self.points.x_range, self.points.y_range))
        grid = np.column_stack((np.tile(u, side), np.repeat(v, side)))
        try:
            inputs = preparation.transformed(self.origin + grid @ self.axes)
            inputs = read_only(preparation.scale(inputs))
            classes = decide(fitted.model, inputs, len(fitted.schema.classes))[0].reshape(
                side, side
            )
        except Exception:  # a valid model may refuse points unlike any row
            return None
        return Region(runs=[_run_lengths(row) for row in classes])


def _run_lengths(row: Ints) -> list[int]:
    starts = np.flatnonzero(np.diff(row, prepend=-1))
    runs: list[int] = (
        np.column_stack((row[starts], np.diff(starts, append=len(row)))).ravel().tolist()
    )
    return runs


class Sample:
    """Some rows of every class, encoded, in the data's own units."""

    def __init__(self, data: Dataset, tested: Ints, coarse: bool) -> None:
        """`coarse` points are in no order, and no finer than a figure shows."""
        test, self.coarse = data.test if len(tested) else None, coarse
        rows = _some_rows(data.y, POINTS_KEPT * 2 // 3 if test else POINTS_KEPT)
        X: Any
        X, self.y, self.tested = data.X[rows], data.y[rows], np.isin(rows, tested) & (test is None)
        if test:
            rows = _some_rows(test.y, POINTS_KEPT // 3)
            X, self.y = np.vstack((X, np.asarray(test.X[rows]))), np.append(self.y, test.y[rows])
            self.tested = np.append(self.tested, np.ones(len(rows), dtype=bool))
        some = replace(data, X=X, y=self.y)
        self.inputs = encoder_for(some, Needs()).encode(some)
        self.names = input_names(data.schema.features)
        self.mean, self.factor = scaling(self.inputs, "standard")
        self.standard = (self.inputs - self.mean) * self.factor
        self.class_means = np.array(
            [self.standard[self.y == c].mean(axis=0) for c in np.unique(self.y)]
        )

    def scatter(self) -> Points:
        """The two inputs along which the classes' means lie furthest apart."""
        if len(self.names) == 1:
            spread = np.arange(len(self.y), dtype=np.float64)
            if self.coarse:
                spread = np.random.default_rng(0).permutation(spread)
            note = "one feature; the rows are spread out upwards"
            return self._points(self.inputs[:, 0], spread, self.names[0], "rows", note)
        apart = (self.class_means**2).sum(axis=0)
        # On an input of two values all points would lie on two lines.
        ends = (self.inputs == self.inputs.min(axis=0)) | (self.inputs == self.inputs.max(axis=0))
        apart[ends.all(axis=0)] *= 1e-3
        a, b = sorted(np.argsort(-apart, kind="stable")[:2])
        note = f"2 of the {len(self.names)} inputs, chosen to show the classes apart"
        shown = note if len(self.names) > 2 else None
        return self._points(
            self.inputs[:, a], self.inputs[:, b], self.names[a], self.names[b], shown
        )

    def plane(self, is_drawn: bool) -> Plane:
        width = len(self.names)
        if width <= 2:
            return Plane(np.zeros(width), np.eye(2, width), self.scatter(), is_drawn)
        # The principal components of the rows could miss a class altogether; these cannot.
        top = _main_directions(self.class_means)[: min(2, len(self.class_means) - 1)]
        if len(top) < 2:
            rest = _main_directions(self.standard - self.standard @ top.T @ top)
            top = np.vstack((top, rest[: 2 - len(top)]))
        through = "through" if len(self.class_means) <= 3 else "nearest to"
        note = (
            f"{width} inputs projected on the plane {through} the class means; regions are the "
            "model's answers there"
        )
        u, v = top @ self.standard.T
        axes = np.divide(top, self.factor, out=np.zeros_like(top), where=self.factor != 0)
        return Plane(
            self.mean, axes, self._points(u, v, "direction 1", "direction 2", note), is_drawn
        )

    def _points(self, x: Floats, y: Floats, x_label: str, y_label: str, note: str | None) -> Points:
        order = np.arange(len(x))
        if self.coarse:
            x, y = _coarse(x), _coarse(y)
            order = np.lexsort((y, x))
        return Points(
            x_label=x_label,
            y_label=y_label,
            x=x[order].tolist(),
            y=y[order].tolist(),
            classes=self.y[order].tolist(),
            tested=self.tested[order].tolist(),
            x_range=_with_border(x),
            y_range=_with_border(y),
            projection=note,
        )


def add_views(
    summary: DataSummary, data: Dataset, tested: Ints, options: Options, is_drawn: bool
) -> Plane | None:
    """Sparse rows have no picture. A trace gives the rows away anyway, and needs their order."""
    if stays_sparse(data):
        return None
    sample = Sample(data, tested, coarse=summary.own and not options.trace)
    plane = sample.plane(is_drawn)
    summary.scatter, summary.plane = sample.scatter(), plane.points
    return plane


def _coarse(values: Floats) -> Floats:
    """The middles of the steps that they fall in."""
    reach = float(values.max() / 2 - values.min() / 2) or abs(float(values[0])) or 1.0
    step = 2.0 ** max(math.floor(math.log2(reach) + 1 - math.log2(STEPS)), -1000)
    return (np.floor(values / step) + 0.5) * step


def _main_directions(points: Floats) -> Floats:
    """Unit vectors, from the one along which the points spread most."""
    directions = np.linalg.svd(points, full_matrices=False)[2]
    upright: Floats = directions * np.sign(directions.sum(axis=1, keepdims=True) + 1e-9)
    return upright


def _some_rows(y: Ints, most: int) -> Ints:
    if len(y) <= most:
        return np.arange(len(y))
    drawn = np.random.default_rng(0).choice(len(y), most, replace=False)
    missed = set(np.flatnonzero(np.bincount(y)).tolist()) - set(y[drawn].tolist())
    return np.sort(np.append(drawn, [(y == c).argmax() for c in missed]).astype(np.int64))


def _with_border(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    border = 0.08 * high - 0.08 * low or 0.5 * abs(high) or 0.5
    largest = float(np.finfo(np.float64).max)
    return max(low - border, -largest), min(high + border, largest)
