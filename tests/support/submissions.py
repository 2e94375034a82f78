"""Code as students write it, and a quick way to grade it."""

import json
from pathlib import Path

import bakeoff

CLASS = """
import numpy as np

class Unit:
    def __init__(self, rate=0.5, epochs=3):
        self.rate, self.epochs = rate, epochs

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            for x, label in zip(X, y):
                step = self.rate * (label - self.predict(x))
                self.w += step * x
                self.b += step

    def predict(self, X):
        return np.where(X @ self.w + self.b >= 0, 1, -1)
"""
ADALINE = CLASS.replace("self.predict(x))", "(x @ self.w + self.b))")
FUNCTION = """
import numpy as np

def train(X, y, lr, max_iter):
    w = np.zeros(len(X[0]))
    for _ in range(max_iter):
        for x, t in zip(X, y):
            if t * (w @ x) <= 0:
                w = w + lr * t * x
    return w
"""
POCKET = """
import numpy as np

def mistakes(w, X, y):
    return np.sum(np.where(X @ w >= 0, 1, -1) != y)

def pocket(X, y, eta, epochs):
    X = np.c_[X, np.ones(len(X))]
    w = np.zeros(X.shape[1])
    best, fewest = w.copy(), mistakes(w, X, y)
    for _ in range(epochs):
        for i in range(len(X)):
            if (1 if X[i] @ w >= 0 else -1) != y[i]:
                w += 2 * eta * y[i] * X[i]
                if mistakes(w, X, y) < fewest:
                    best, fewest = w.copy(), mistakes(w, X, y)
                # no better
    return best
"""


def edited(source, *changes):
    """With each old text, which must be there, replaced by the new one after it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def notebook(*cells):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": cell} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def sheet(*files, **options):
    """Graded in this process, which is quicker."""
    defaults = {"debug": True} | ({} if "recipe" in options else {"against": "perceptron:eta=0.1"})
    return bakeoff.grade(files, **defaults | options).to_dict()["submissions"]


def graded(source, name="hw.py", **options):
    write({name: source})
    (found,) = sheet(name, **options)
    return found
