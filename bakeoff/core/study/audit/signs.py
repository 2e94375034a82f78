"""What holds of a dataset's rows, as options and in plain words."""

import shlex
from dataclasses import dataclass

import numpy as np

from bakeoff.core.contract.errors import counted
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.study.audit.grouping import Subjects


@dataclass
class Signs:
    subjects: Subjects | None = None
    time: str | None = None
    in_blocks: bool = False
    copies: Ints | None = None  # for each row, the first that it equals

    def choice(self) -> dict[str, object]:
        """The options that say the same. None does for copies, which are always looked for."""
        options = {
            "groups": self.subjects and self.subjects.column,
            "time": self.time,
            "split": self.in_blocks and "blocks",
        }
        return {name: value for name, value in options.items() if value}

    def heeded(self, *, by_hand: bool) -> str:
        done = self._done("group" if by_hand else "subject")
        if not by_hand:
            return f"{self._found()}, so {done}; --split random undoes this."
        told = [self.subjects.described("group")] if self.subjects else []
        if self.copies is not None:
            told.append(self._copied())
        return _capital(f"{' and '.join(told)}; {done}." if told else f"{done}.")

    def ignored(self) -> str:
        """For --test-size, whose rows are scikit-learn's whatever was found."""
        spelt = " ".join(f"--{key} {shlex.quote(str(to))}" for key, to in self.choice().items())
        cure = f"add {spelt}" if spelt else "leave it out"
        return (
            f"{self._found()}. --test-size shuffles anyway, so the score may be too high; {cure}."
        )

    def _found(self) -> str:
        found = [self.subjects.described("subject")] if self.subjects else []
        if self.time:
            found.append(f"rows close in '{self.time}' are near copies")
        elif self.in_blocks:
            found.append("neighbouring rows are near copies")
        elif self.copies is not None:
            found.append(self._copied())
        return _capital(" and ".join(found))

    def _copied(self) -> str:
        assert self.copies is not None
        rows = len(self.copies)
        return f"{(self.copies != np.arange(rows)).sum():,} of {counted(rows, 'row')} are copies"

    def _done(self, group: str) -> str:
        if self.time:
            whose = f", of other {group}s" if self.subjects else ""
            return f"each split trains on the past and tests on the future{whose}"
        if self.in_blocks:
            return "each split tests on blocks of consecutive rows"
        kept = f"each {group}'s rows stay" if self.subjects else "a row and its copies stay"
        return f"{kept} on one side of every split"


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
