"""The perceptron and the pocket as textbooks write them. Arguments: FILE REPEATS."""

import sys

import numpy as np


def perceptron(X, y, rows, epochs):
    w, updates = np.zeros(X.shape[1]), 0
    for _ in range(epochs):
        before = updates
        for i in rows:
            if y[i] * (X[i] @ w) <= 0:
                w += y[i] * X[i]
                updates += 1
        if updates == before:
            break
    return w, updates


def pocket(X, y, epochs):
    w = np.zeros(X.shape[1])
    best, fewest, positive = w.copy(), np.count_nonzero(y < 0), y > 0
    for _ in range(epochs):
        for x, label in zip(X, y, strict=True):
            if label * (x @ w) <= 0:
                w += label * x
                errors = np.count_nonzero((X @ w >= 0) != positive)
                if errors < fewest:
                    best, fewest = w.copy(), errors
    return best


def with_bias(X):
    return np.column_stack((X, np.ones(len(X))))


if __name__ == "__main__":
    table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
    X, y = with_bias(table[:, :-1]), 2 * table[:, -1] - 1
    random = np.random.default_rng(0)
    fits = [perceptron(X, y, random.permutation(len(X)), 50) for _ in range(int(sys.argv[2]))]
    print("perceptron", f"{np.mean([(X @ w >= 0) == (y > 0) for w, _ in fits]):.1%}")
    print("updates", np.mean([updates for _, updates in fits]))
