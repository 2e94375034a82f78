"""How often the audit acts on simulated files, and how honest the score then is.

    python benchmarks/audit.py [FILES]

Every label is a coin's, so that on new data the nearest neighbour is right half the time.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options
from bakeoff.core.study.audit import audit
from bakeoff.core.study.splitters import Splitter

Rng = np.random.Generator
Rows = tuple[Any, Any]


def noise(rng: Rng, rows: int = 300, columns: int = 5) -> Rows:
    return rng.normal(size=(rows, columns)), rng.integers(2, size=rows)


def sorted_by_size(rng: Rng) -> Rows:
    X, y = noise(rng)
    return np.sort(rng.lognormal(size=(300, 1)), axis=0) * (1 + 0.1 * X), y


def ratings(rng: Rng, rows: int, columns: int) -> Rows:
    """Answers from 1 to 3 that all follow one opinion."""
    X, y = noise(rng, rows, columns)
    return np.digitize(rng.normal(size=(rows, 1)) + 0.6 * X, [-0.5, 0.5]), y


def counts(rng: Rng) -> Rows:
    """Whole numbers that often repeat, and a rare class."""
    return rng.poisson(rng.uniform(1, 2000, 40), size=(200, 40)), np.arange(200) % 20 == 0


def copies(rng: Rng, share: float) -> Rows:
    X, y = noise(rng)
    rows = rng.permutation(np.r_[:300, : int(300 * share / (1 - share))] % 300)
    return X[rows], y[rows]


def subjects(rng: Rng, each: int, spread: float, columns: int = 6) -> Rows:
    """Listed one after another, and named by no column."""
    centres, y = noise(rng, 480 // each, columns)
    return centres.repeat(each, axis=0) + spread * rng.normal(size=(480, columns)), y.repeat(each)


def log(rng: Rng, memory: float, columns: int = 5) -> Rows:
    X = rng.normal(size=(1000, columns))
    for row in range(1, len(X)):
        X[row] += memory * X[row - 1]
    return X, rng.integers(2, size=40).repeat(25)


DESIGNS: dict[str, Callable[[Rng], Rows]] = {
    "noise, 45 rows of 1 column": partial(noise, rows=45, columns=1),
    "noise, 60 rows of 3": partial(noise, rows=60, columns=3),
    "noise, 60 rows of 500": partial(noise, rows=60, columns=500),
    "sorted by size": sorted_by_size,
    "survey of 6 ratings": partial(ratings, rows=200, columns=6),
    "survey of 12 ratings": partial(ratings, rows=1000, columns=12),
    "counts and a rare class": counts,
    "a tenth are copies": partial(copies, share=0.1),
    "two thirds are copies": partial(copies, share=2 / 3),
    "subjects of 2 rows": partial(subjects, each=2, spread=0.2),
    "subjects of 8 rows": partial(subjects, each=8, spread=0.2),
    "subjects of 8 loose rows": partial(subjects, each=8, spread=0.6),
    "subjects of 8 very loose rows": partial(subjects, each=8, spread=1.0),
    "subjects of 40 rows": partial(subjects, each=40, spread=0.3),
    "subjects of 40 loose rows, 30 columns": partial(subjects, each=40, spread=1.0, columns=30),
    "random walk": partial(log, memory=1.0),
    "random walk, 2 columns": partial(log, memory=1.0, columns=2),
    "log with a memory of 0.9": partial(log, memory=0.9),
    "log with a memory of 0.8": partial(log, memory=0.8),
    "log with a memory of 0.5": partial(log, memory=0.5),
}


def nearest_neighbour(data: Dataset) -> float:
    """Its balanced accuracy."""
    X, y, right = np.asarray(data.X), data.y, np.zeros(len(data.y))
    for split in Splitter(data, Options()).splits(data, 0):
        nearest = split.train[pairwise_distances_argmin(X[split.test], X[split.train])]
        right[split.test] = y[nearest] == y[split.test]
    return float(np.mean(np.bincount(y, right) / np.bincount(y)))


def main(files: int) -> None:
    print("| design | acted on | shuffled | audited |\n| --- | --- | --- | --- |")
    for name, design in DESIGNS.items():
        figures = []
        for seed in range(files):
            data = build_dataset(table_from(name, *design(np.random.default_rng(seed))), Options())
            found = audit(data, Options())
            figures.append((bool(found.findings), *map(nearest_neighbour, (data, found.data))))
        print(f"| {name} |", *(f"{mean:.0%} |" for mean in np.mean(figures, axis=0)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
