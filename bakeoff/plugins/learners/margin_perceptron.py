"""The perceptron with a margin."""

from typing import Annotated

import numpy as np

from bakeoff.core.contract.learner import Epochs, Steps, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric.arrays import Floats
from bakeoff.plugins.learners.perceptron import Walk
from bakeoff.plugins.learners.weights import Rate


@learner
def margin_perceptron(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    eta: Rate = 0.1,
    margin: Annotated[float, Allowed("number", at_least=0)] = 1.0,
) -> Steps:
    """A perceptron that also updates on narrow wins.

    With s = w.x + b:  w += eta y x when y s <= margin.

    R. O. Duda and P. E. Hart, "Pattern Classification and Scene Analysis", Wiley, 1973.
    """
    walk = Walk(X, y, np.zeros(X.shape[1] + 1), eta, "sign", margin)
    for rows in epochs:
        epoch = yield from walk.epoch(rows)
        yield walk.report(epoch, Linear.of(walk.w))
