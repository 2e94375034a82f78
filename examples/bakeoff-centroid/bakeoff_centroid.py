"""An example plugin: a learner, a dataset and a report format."""

import numpy as np

from bakeoff import Report, hookimpl, learner


@learner(multiclass=True)
def centroid(X, y, epochs):
    """Picks the class whose mean is nearest."""
    means = np.array([X[y == c].mean(axis=0) for c in range(y.max() + 1)])
    yield lambda rows: -((rows[:, np.newaxis] - means) ** 2).sum(axis=2)


def blobs(*, rows=90, spread=1.0, rng):
    """Three round clouds."""
    y = np.arange(rows) % 3
    return np.array([[0, 0], [4, 0], [2, 4]])[y] + rng.normal(0, spread, (rows, 2)), y


def podium(document):
    ranked = sorted((r.rank, r.learner) for r in document.results if r.rank)
    return "".join(f"{rank}. {name}\n" for rank, name in ranked)


@hookimpl
def bakeoff_learners():
    return [centroid]


@hookimpl
def bakeoff_datasets():
    return [blobs]


@hookimpl
def bakeoff_reports():
    return [Report("podium", (".podium",), podium)]
