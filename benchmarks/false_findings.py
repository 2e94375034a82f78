"""How often a verdict is false, how often a real gap is found, and whether `best` covers.

Arguments: the number of datasets for each design, then a word that chooses among the designs.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

import bakeoff
from bakeoff.core.stats.significance import ALPHA, holm

NEW_ROWS = 5_000


def ridge(start=0, stop=None):
    @bakeoff.learner(log_odds=True)
    def least_squares_on_some_columns(X, y, epochs):
        used = [*range(X.shape[1])[start:stop], -1]
        A, w = np.column_stack((X, np.ones(len(X))))[:, used], np.zeros(X.shape[1] + 1)
        w[used] = 2 * np.linalg.solve(A.T @ A + np.eye(len(used)), A.T @ y)
        yield bakeoff.Linear(w[:-1], w[-1])

    return least_squares_on_some_columns


def nearest(start=0, stop=None):
    @bakeoff.learner
    def nearest_on_some_columns(X, y, epochs):
        A = X[:, start:stop]
        yield lambda rows: y[((A**2).sum(axis=1) - 2 * rows[:, start:stop] @ A.T).argmin(axis=1)]

    return nearest_on_some_columns


class Design(NamedTuple):
    """Normal features, each of whose means differs by `signal` between two classes."""

    learners: tuple = (ridge(0, 2), ridge(2, 4))  # equally good, by symmetry
    options: dict = {}  # noqa: RUF012
    rows: int = 200
    columns: int = 4
    signal: float = 0.8
    share: float = 0.5  # of the second class
    group: int = 1  # rows of one subject

    def draw(self, random, rows, group):
        y = (random.random(rows // group) < self.share) * 1
        X = random.normal(size=(len(y), self.columns)) + self.signal * y[:, np.newaxis]
        who = np.arange(len(y)).repeat(group)
        frame = pd.DataFrame(X[who]).add_prefix("x")
        if self.group > 1:
            frame = (frame + 0.5 * random.normal(size=frame.shape)).assign(subject=who)
        return frame.assign(label=y[who])


NEAREST = (nearest(0, 2), nearest(2, 4))
GROUPS = {"options": {"groups": "subject"}, "rows": 240, "signal": 1.5, "group": 8}
RARE = {"rows": 300, "share": 0.06}
METRICS = ["precision", "recall", "f1", "mcc", "roc_auc", "average_precision", "log_loss"]
NULL = {
    "different features": Design(),
    "pure noise": Design(signal=0),
    "nearest neighbour": Design(NEAREST, signal=1.5),
    "wide: 60 rows, 100 features": Design((ridge(0, 50), ridge(50)), {}, 60, 100, 0.3),
    "30 groups, nearest neighbour": Design(NEAREST, **GROUPS),
    "a 6% class, balanced accuracy": Design(**RARE),
    **{metric: Design(options={"metric": metric}) for metric in METRICS},
    "pure noise, roc_auc": Design(options={"metric": "roc_auc"}, signal=0),
    "pure noise, f1": Design(options={"metric": "f1"}, signal=0),
    "one holdout, about 5 positives, roc_auc": Design(
        options={"metric": "roc_auc", "test_size": 0.3}, **RARE
    ),
    "15 holdouts": Design(options={"test_size": 0.3, "repeats": 15}),
}
REAL = {
    "least squares over the perceptron": Design(("least-squares", "perceptron"), rows=600),
    "least squares over nearest neighbour": Design((ridge(), nearest())),
    "four features over three": Design((ridge(), ridge(0, 3)), rows=400),
    "four features over two, roc_auc": Design((ridge(), ridge(0, 2)), {"metric": "roc_auc"}),
}


def by_corrected_t(document):
    """Whether each pair differs, from the same fits. One split gives that test nothing to go on."""
    protocol = document.datasets[0].protocol
    if protocol.splits == 1:
        return [np.nan] * len(document.comparisons)
    scores = {
        result.learner: np.array([run.metrics[document.metric] for run in result.runs], float)
        for result in document.results
    }
    gaps = np.array([scores[c.a] - scores[c.b] for c in document.comparisons])
    factor = 1 / protocol.splits + protocol.test_rows / protocol.train_rows
    errors = np.sqrt(factor * np.nanvar(gaps, axis=1, ddof=1)) + 1e-12
    p = 2 * stats.t.sf(np.abs(np.nanmean(gaps, axis=1)) / errors, protocol.splits - 1)
    return np.less(holm(p), ALPHA)


def trial(design, seed):
    """Whether each test names a winner, whether `best` covers, and how far off it is."""
    random = np.random.default_rng(seed)
    data = design.draw(random, design.rows, design.group)
    learners = dict(zip("ab", design.learners, strict=True))
    options = {"target": "label", "positive": "1", "seed": seed}
    document = bakeoff.compare(data, learners=learners, **options, **design.options).document
    if not document.best:  # a holdout with no positive row
        return np.nan, np.nan, np.nan, np.nan
    (best,), metric = document.best.values(), document.metric
    train, new = (
        frame.drop(columns="subject", errors="ignore")
        for frame in (data, design.draw(random, NEW_ROWS, 1))
    )
    options |= {"learners": learners[best.learner], "metric": metric, "split": "random"}
    true = bakeoff.compare(train, test=new, **options).document.results[0].metrics[metric].mean
    # On noise no learner beats the baseline either, though F1 rewards any guess of positive.
    pairs = slice(None) if design.signal == 0 and metric != "f1" else slice(1)
    return (
        any(c.better for c in document.comparisons[pairs]),
        np.max(by_corrected_t(document)[pairs]),
        best.interval[0] <= true <= best.interval[1],
        best.expected - true,
    )


if __name__ == "__main__":
    datasets, word = int(sys.argv[1]) if sys.argv[1:] else 300, "".join(sys.argv[2:3])
    for heading, designs in {"Equal learners": NULL, "A real gap": REAL}.items():
        print(f"\n| {heading} | Default test | Corrected t-test | Covered | Expected less true |")
        print("| --- " * 5 + "|")
        for name, design in designs.items():
            if word in name:
                trials = pd.DataFrame(
                    [trial(design, seed) for seed in range(datasets)], dtype=float
                )
                *shares, bias = trials.mean()
                cells = [name, *(f"{s:.1%}".replace("nan%", "-") for s in shares), f"{bias:+.3f}"]
                print(f"| {' | '.join(cells)} |", flush=True)
