from bakeoff import learner, online


def narrow(score: float, label: float, eta: float, margin: float) -> float:
    return eta * label if label * score <= margin else 0.0


@learner
def cautious(X, y, epochs, *, eta=0.1, margin=1.0):
    """A perceptron that also updates on narrow wins."""
    yield from online(narrow, X, y, epochs, eta, margin)
