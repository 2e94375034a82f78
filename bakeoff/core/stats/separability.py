"""Whether a line can separate two classes, how wide a margin it can leave, and Novikoff's bound."""

from contextlib import suppress

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Ints, finite
from bakeoff.core.numeric.columns import scaling
from bakeoff.core.results.document import DataSummary

MAX_ROWS = 20_000
MAX_CELLS = 200_000
FREE_BIAS = 1e3  # with an input this much longer than the rows, the bias costs almost nothing


def is_too_large(inputs: Floats) -> bool:
    return len(inputs) > MAX_ROWS or inputs.size > MAX_CELLS


def examine(summary: DataSummary, inputs: Floats, trained_on: Floats, y: Ints) -> None:
    """Fill in the summary. The margin is in the data's units; the bound is for `trained_on`."""
    if len(summary.classes) != 2:
        return
    if is_too_large(inputs):
        summary.separability = (
            f"Linear separability was not tested: the limit is {MAX_ROWS:,} rows and "
            f"{MAX_CELLS:,} cells."
        )
        return
    signs = 2.0 * y - 1.0
    with np.errstate(all="ignore"):
        summary.separable = is_separable(inputs, signs)
        if not summary.separable:
            summary.separability = {
                False: "The classes are not linearly separable: no line gets every row right.",
                None: "The test of linear separability failed on these numbers.",
            }[summary.separable]
            return
        summary.largest_margin = largest_margin(inputs, signs)
        summary.novikoff_bound = novikoff_bound(trained_on, signs)
    summary.separability = "The classes are linearly separable."
    if summary.largest_margin:
        summary.separability += f" The largest margin is {summary.largest_margin:.4g}."
    if bound := summary.novikoff_bound:
        most = f"{int(bound + 1e-6):,}" if bound < 1e9 else f"{bound:.3g}"
        summary.separability += (
            f" By Novikoff's bound, a perceptron from zero weights makes at most {most} updates."
        )


def is_separable(inputs: Floats, signs: Floats) -> bool | None:
    """A linear programme: can every row have y s >= 1? Its least total shortfall is 0 or >= 2."""
    from scipy.optimize import linprog

    offset, factor = scaling(inputs, "standard")
    rows = _signed((inputs - offset) * factor, signs)
    # The dual form has a constraint a column, not one a row, and solves far faster.
    found = linprog(-np.ones(len(rows)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1))
    return bool(-(found.fun or 0.0) < 1) if found.success else None


def largest_margin(inputs: Floats, signs: Floats) -> float | None:
    """Half the width of the widest empty band between the classes."""
    centred = inputs - inputs.mean(axis=0)
    unit = np.abs(centred).max()
    direction = _shortest_separator(_signed(centred / unit, signs, FREE_BIAS))[:-1]
    along = centred @ (direction / np.linalg.norm(direction))
    margin = (along[signs > 0].min() - along[signs < 0].max()) / 2
    return finite(margin) if margin > 0 else None


def novikoff_bound(inputs: Floats, signs: Floats) -> float | None:
    """(R / gamma)^2, with the bias as a weight whose input is 1."""
    rows = _signed(inputs, signs)
    rows /= np.linalg.norm(rows, axis=1).max()
    w = _shortest_separator(rows)
    gamma = (rows @ w).min() / np.linalg.norm(w)
    return finite(gamma**-2) if gamma > 0 else None


def _signed(inputs: Floats, signs: Floats, bias_input: float = 1.0) -> Floats:
    return np.column_stack((inputs, np.full(len(inputs), bias_input))) * signs[:, np.newaxis]


def _shortest_separator(rows: Floats) -> Floats:
    """The direction of the shortest w with rows @ w >= 1 (Lawson and Hanson's least distance)."""
    from scipy.optimize import nnls

    system = np.vstack((rows.T, np.ones(len(rows))))
    with suppress(RuntimeError, ValueError):  # beyond what floating point can resolve
        support = nnls(system, np.eye(len(system))[-1], maxiter=50 * len(rows))[0] > 0
        # Solved again on the rows that touch the margin, which keeps the digits of a thin one.
        return np.linalg.lstsq(rows[support], np.ones(support.sum()))[0].astype(np.float64)
    return np.full(rows.shape[1], np.nan)
