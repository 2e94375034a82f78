"""The score to beat."""

import numpy as np

from bakeoff import Epochs, Ints, Linear, Matrix, Step, Steps, learner


@learner(multiclass=True, featureless=True, sparse=True)
def baseline(X: Matrix, y: Ints, epochs: Epochs) -> Steps:
    """Always answers with the commonest class of the training rows.

    A tie goes to the last class, as a score of 0 goes to +1. Known as ZeroR: I. H. Witten and
    E. Frank, "Data Mining", Morgan Kaufmann, 2000.
    """
    sizes = np.bincount(y)
    classes = len(sizes)
    commonest = classes - 1 - sizes[::-1].argmax()
    lines = np.zeros((classes, X.shape[1] + 1))
    lines[:, -1] = np.where(np.arange(classes) == commonest, 1.0, -1.0)
    yield Step(Linear.of(lines[1:] if classes == 2 else lines), stop="fitted")
