"""Linear regression on the labels."""

import numpy as np

from bakeoff import Epochs, Floats, Linear, Step, Steps, learner
from bakeoff.plugins.learners.adaline import mean_squared_error


@learner
def least_squares(X: Floats, y: Floats, epochs: Epochs) -> Steps:
    """The weights that Adaline heads for, in one step.

    They make the mean of (y - w.x - b)^2 least; of several such, they are the shortest.

    R. O. Duda and P. E. Hart, "Pattern Classification and Scene Analysis", Wiley, 1973.
    """
    centre = X.mean(axis=0)
    w = np.linalg.lstsq(X - centre, y - y.mean())[0]
    yield Step(Linear(w, y.mean() - centre @ w), loss=mean_squared_error, stop="fitted")
