"""Data and clocks for the benchmarks."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas

BAKEOFF = str(Path(sys.executable).with_name("bakeoff"))
# Users' installs have their bytecode written.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def noisy_data(rows, width, classes=2, noise=0.05):
    """Normal features, labels from random lines, and a share of them changed."""
    random = np.random.default_rng(rows + width)
    X = random.normal(size=(rows, width))
    y = (X @ random.normal(size=(width, classes))).argmax(axis=1)
    changed = random.random(rows) < noise
    y[changed] = (y[changed] + random.integers(1, classes, changed.sum())) % classes
    return X, y


def write_csv(path, X, y):
    frame = pandas.DataFrame(X.round(6)).add_prefix("f")
    frame.assign(label=y).to_csv(path, index=False)
    return str(path)


def output_of(*command):
    done = subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True, text=True)
    return done.stdout


def in_turn(*contestants, rounds=5):
    """Each one's median seconds and its answer. They take turns, after one run to warm up."""
    answers = [contestant() for contestant in contestants]
    seconds = [[] for _ in contestants]
    for _ in range(rounds):
        for contestant, taken in zip(contestants, seconds, strict=True):
            started = time.perf_counter()
            contestant()
            taken.append(time.perf_counter() - started)
    return [float(np.median(taken)) for taken in seconds], answers
