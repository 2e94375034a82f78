import numpy as np

from bakeoff import Linear, learner


@learner
def perceptron(X, y, epochs, *, eta=0.1):
    w, b = np.zeros(X.shape[1]), 0.0
    for rows in epochs:
        for i in rows:
            update = eta * (y[i] - (1 if X[i] @ w + b >= 0 else -1))
            w += update * X[i]
            b += update
        yield Linear(w, b)
