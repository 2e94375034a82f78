"""The score to beat."""

import numpy as np

from bakeoff import ConstantModel, Epochs, Ints, Matrix, Step, Steps, learner


@learner(multiclass=True, featureless=True, sparse=True)
def baseline(X: Matrix, y: Ints, epochs: Epochs) -> Steps:
    """Always answers with the commonest class of the training rows.

    Its probabilities are the classes' shares. Known as ZeroR: I. H. Witten and E. Frank,
    "Data Mining", Morgan Kaufmann, 2000.
    """
    yield Step(ConstantModel(np.bincount(y) / len(y), X.shape[1]), stop="fitted")
