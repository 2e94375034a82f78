"""What `bakeoff compare` does, in scikit-learn. Arguments: none, or FILE REPEATS EPOCHS."""

import sys

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.utils.parallel import Parallel, delayed


def run_split(X, y, train, test, epochs, tutorial):
    X_train, X_test, y_train, y_test = X[train], X[test], y[train], y[test]
    if not tutorial:
        scaler = StandardScaler().fit(X_train)
        X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
    lengths = (X_train**2).sum(axis=1) + 1
    rate = min(min(0.1, 500 / len(train)) / lengths.mean(), 1 / lengths.max())
    shared = {"shuffle": not tutorial, "random_state": np.random.RandomState(0)}
    models = {
        "perceptron": Perceptron(eta0=0.01, **shared),
        "adaline": SGDClassifier(
            "squared_error", penalty=None, learning_rate="constant", eta0=rate, **shared
        ),
        "pocket": Perceptron(eta0=0.01, **shared),
    }
    scores = {}
    for name, model in models.items():
        curve = []
        for _ in range(epochs):
            model.partial_fit(X_train, y_train, classes=[0, 1])
            parts = ((X_train, y_train), (X_test, y_test))
            curve.append([np.mean(model.predict(rows) != labels) for rows, labels in parts])
            if name != "adaline" and curve[-1][0] == 0:
                break
        # scikit-learn has no pocket; the best epoch is the nearest it comes.
        scores[name] = 1 - (min(curve, key=lambda e: e[0]) if name == "pocket" else curve[-1])[1]
    return scores | {"baseline": DummyClassifier().fit(X_train, y_train).score(X_test, y_test)}


if tutorial := len(sys.argv) == 1:
    from sklearn.datasets import load_iris

    X, y = load_iris(return_X_y=True)
    X, y, epochs = X[:100, [0, 2]], y[:100], 10
    splits = [train_test_split(np.arange(100), test_size=0.2, random_state=0)]
else:
    import pandas

    table = pandas.read_csv(sys.argv[1]).to_numpy()
    X, y, epochs = table[:, :-1], table[:, -1].astype(int), int(sys.argv[3])
    splits = RepeatedStratifiedKFold(n_repeats=int(sys.argv[2]), random_state=0).split(X, y)

# Threads are scikit-learn's fastest way to use both cores here, and pay only on large data.
parallel = Parallel(n_jobs=2 if len(X) > 10_000 else 1, prefer="threads")
results = parallel(delayed(run_split)(X, y, *split, epochs, tutorial) for split in splits)
for name in results[0]:
    print(name, f"{np.mean([scores[name] for scores in results]):.1%}")
