"""What `bakeoff compare` does, in scikit-learn. Arguments: none, or FILE... REPEATS EPOCHS."""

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
    scores, classes = {}, np.unique(y)
    for name, model in models.items():
        curve = []
        for _ in range(epochs):
            model.partial_fit(X_train, y_train, classes=classes)
            parts = ((X_train, y_train), (X_test, y_test))
            curve.append([np.mean(model.predict(rows) != labels) for rows, labels in parts])
            if name != "adaline" and curve[-1][0] == 0:
                break
        # scikit-learn has no pocket; the best epoch is the nearest it comes.
        scores[name] = 1 - (min(curve, key=lambda e: e[0]) if name == "pocket" else curve[-1])[1]
    return scores | {"baseline": DummyClassifier().fit(X_train, y_train).score(X_test, y_test)}


def compare(X, y, splits, epochs, tutorial=False, jobs=1):
    # Threads are scikit-learn's fastest way to use both cores on one large dataset.
    parallel = Parallel(n_jobs=jobs, prefer="threads")
    results = parallel(delayed(run_split)(X, y, *split, epochs, tutorial) for split in splits)
    return {name: np.mean([scores[name] for scores in results]) for name in results[0]}


def compare_file(path, repeats, epochs, jobs=1):
    import pandas

    table = pandas.read_csv(path)
    X, y = pandas.get_dummies(table.iloc[:, :-1]).to_numpy(float), table.iloc[:, -1].factorize()[0]
    splits = RepeatedStratifiedKFold(n_repeats=repeats, random_state=0).split(X, y)
    return compare(X, y, splits, epochs, jobs=jobs if len(X) > 10_000 else 1)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        from sklearn.datasets import load_iris

        X, y = load_iris(return_X_y=True)
        split = train_test_split(np.arange(100), test_size=0.2, random_state=0)
        found = [compare(X[:100, [0, 2]], y[:100], [split], 10, tutorial=True)]
    else:
        *files, repeats, epochs = sys.argv[1:]
        # Several files go to a process each.
        outer, inner = (1, 2) if len(files) == 1 else (2, 1)
        each = (delayed(compare_file)(file, int(repeats), int(epochs), inner) for file in files)
        found = Parallel(n_jobs=outer)(each)
    for name in found[0]:
        print(name, f"{np.mean([scores[name] for scores in found]):.1%}")
