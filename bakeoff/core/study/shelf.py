"""A dataset where tasks run, with its latest splits prepared once for all the learners."""

import pickle
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.folds import Fold, make_fold
from bakeoff.core.fit.preparation import Needs
from bakeoff.core.results.options import Options
from bakeoff.core.study.splitters import Split

Made = TypeVar("Made")

SPLITS_KEPT = 2  # each holds copies of the data


class Shelf:
    def __init__(self, data: Dataset, splits_kept: int = SPLITS_KEPT) -> None:
        self.data, self.splits_kept = data, splits_kept
        self._made: dict[str, dict[object, tuple[threading.Lock, list[Any]]]] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self.data,)

    def clear(self) -> None:
        self._made.clear()

    def once(self, split: Split, key: object, make: Callable[[], Made]) -> Made:
        """What belongs to a split is made by the first task that needs it."""
        with self._lock:
            turn, made = self._made.setdefault(split.digest, {}).setdefault(
                key, (threading.Lock(), [])
            )
            for old in list(self._made)[: -self.splits_kept]:
                del self._made[old]
        with turn:
            if not made:
                made.append(make())
        found: Made = made[0]
        return found

    def fold(self, split: Split, options: Options, needs: Needs) -> Fold:
        def make() -> Fold:
            return make_fold(*split.of(self.data), options, needs, spare=True)

        return self.once(split, (options, needs), make)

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
