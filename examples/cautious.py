import numpy as np

from bakeoff import Linear, learner


@learner
def cautious(X, y, epochs, *, eta=0.1, margin=1.0):
    """A perceptron that also updates on narrow wins."""
    w, b = np.zeros(X.shape[1]), 0.0
    for rows in epochs:
        for i in rows:
            if y[i] * (X[i] @ w + b) <= margin:
                w += eta * y[i] * X[i]
                b += eta * y[i]
        yield Linear(w, b)
