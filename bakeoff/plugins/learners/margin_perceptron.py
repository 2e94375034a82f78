"""The perceptron with a margin."""

from typing import Annotated

from bakeoff import Allowed, Epochs, Floats, Matrix, Rate, Steps, learner, online


def narrow(score: float, label: float, eta: float, margin: float) -> float:
    return eta * label if label * score <= margin else 0.0


@learner(sparse=True, space={"margin": [1, 0.1, 10]})
def margin_perceptron(
    X: Matrix,
    y: Floats,
    epochs: Epochs,
    *,
    eta: Rate = 0.1,
    margin: Annotated[float, Allowed("number", at_least=0)] = 1.0,
) -> Steps:
    """A perceptron that also updates on narrow wins.

    R. O. Duda and P. E. Hart, "Pattern Classification and Scene Analysis", Wiley, 1973.
    """
    yield from online(narrow, X, y, epochs, eta, margin)
