"""How often two equally good learners are called different. Argument: the number of datasets."""

import sys

import numpy as np

import bakeoff
from bakeoff import Linear, learner

PROTOCOLS = {
    "5 folds x 3 (default)": {},
    "10 folds x 1": {"cv": 10, "repeats": 1},
    "one 30% holdout": {"test_size": 0.3},
    "30% holdout x 15": {"test_size": 0.3, "repeats": 15},
}


def least_squares_on(columns, rows=slice(None)):
    @learner
    def partial_view(X, y, epochs):
        w, chosen = np.zeros(X.shape[1] + 1), next(iter(epochs))[rows]
        inputs = np.column_stack((X, np.ones(len(X))))
        w[[*columns, -1]] = np.linalg.lstsq(inputs[chosen][:, [*columns, -1]], y[chosen])[0]
        yield Linear(w[:-1], w[-1])

    return partial_view


# Each pair is equally good by symmetry: all four features say as much about the class.
PAIRS = {
    "different training rows": [
        least_squares_on(range(4), slice(half, None, 2)) for half in (0, 1)
    ],
    "different features": [least_squares_on(columns) for columns in ((0, 1), (2, 3))],
}


def called_different(seed, rows, pair, options):
    random = np.random.default_rng(seed)
    y = random.integers(2, size=rows)
    X = random.normal(size=(rows, 4)) + 0.8 * y[:, np.newaxis]
    learners = dict(zip("ab", pair, strict=True))
    found = bakeoff.compare(X, y, learners=learners, seed=seed, **options).document.comparisons
    return any(c.better for c in found if (c.a, c.b) == ("a", "b"))


if __name__ == "__main__":
    datasets = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(f"| protocol | {' | '.join(PAIRS)} |\n| --- | --- | --- |")
    for name, options in PROTOCOLS.items():
        shares = [
            np.mean([called_different(seed, 200, pair, options) for seed in range(datasets)])
            for pair in PAIRS.values()
        ]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
