"""Tables whose rows depend on each other in known ways."""

import numpy as np
import pandas as pd

from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options
from bakeoff.core.study.audit import audit


def frame(X, y, **more):
    return pd.DataFrame({**more, **{f"x{j}": x for j, x in enumerate(X.round(3).T)}, "label": y})


def noise(rows=300, columns=5, seed=0, **more):
    rng = np.random.default_rng(seed)
    return frame(rng.normal(size=(rows, columns)), rng.integers(2, size=rows), **more)


def subjects(count=60, each=8, seed=0, **namings):
    """Rows of one subject are alike and have its label. A naming maps (subject, row) to a cell."""
    rng = np.random.default_rng(seed)
    who, labels = np.repeat(np.arange(count), each), rng.permutation(np.arange(count) % 2)
    X = rng.normal(size=(count, 6))[who] + 0.15 * rng.normal(size=(len(who), 6))
    cells = {
        name: [spell(n, i % each) for i, n in enumerate(who)] for name, spell in namings.items()
    }
    return frame(X, labels[who], **cells)


def log(rows=1000, columns=5, seed=0, **more):
    """Readings that drift, under a label that changes now and then."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(20) % 2)[np.arange(rows) * 20 // rows]
    return frame(rng.normal(size=(rows, columns)).cumsum(axis=0), labels, **more)


def hours(rows=1000, written="%Y-%m-%d %H:%M", step="7h"):
    return list(pd.date_range("2023-11-20", periods=rows, freq=step).strftime(written))


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def dataset(table, **options):
    return build_dataset(table_from("data", table, label="label"), Options(**options))


def audited(table, **options):
    return audit(dataset(table, **options), Options(**options))
