"""A dataset where tasks run, with its latest splits prepared once for all the learners."""

import pickle
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.folds import Fold, make_fold
from bakeoff.core.results.options import Options
from bakeoff.core.study.splitters import Split

FOLDS_KEPT = 2  # each is a copy of the data


class Shelf:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._folds: dict[object, tuple[threading.Lock, list[Fold]]] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self.data,)

    def fold(self, split: Split, options: Options) -> Fold:
        key = (split.digest, options.scale)
        with self._lock:
            turn, made = self._folds.setdefault(key, (threading.Lock(), []))
            for old in list(self._folds)[:-FOLDS_KEPT]:
                del self._folds[old]
        with turn:
            if not made:
                train, test = split.of(self.data)
                made.append(make_fold(train, test, options, spare=True))
            return made[0]

    def put(self, folder: Path) -> Path:
        """For worker processes, which each read it once."""
        path = folder / self.data.fingerprint
        if not path.exists():
            with path.open("wb") as file:
                pickle.dump(self, file, pickle.HIGHEST_PROTOCOL)
        return path


@lru_cache(maxsize=1)
def shelf_at(path: Path) -> Shelf:
    with path.open("rb") as file:
        shelf: Shelf = pickle.load(file)
    return shelf
