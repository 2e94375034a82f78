"""The error for a user's mistake, and help in wording it."""

import difflib
from collections.abc import Iterable

NAMES_LISTED = 12


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and, if it can, the cure."""


class ClusterLost(InputError):
    """The cluster failed, so no later dataset could be run either."""


def listed(names: Iterable[str]) -> str:
    """Join names with commas, cutting a long list short."""
    every = list(names)
    hidden = len(every) - NAMES_LISTED
    return ", ".join(every[:NAMES_LISTED]) + (f" and {hidden:,} more" if hidden > 0 else "")


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest right one."""
    spellings = {choice.casefold(): choice for choice in known}
    nearest = difflib.get_close_matches(name.casefold(), spellings, n=1, cutoff=0.55)
    if nearest:
        hint = f"did you mean '{spellings[nearest[0]]}'?"
    else:
        hint = f"choose from {listed(spellings.values())}" if spellings else "there are none"
    return InputError(f"unknown {kind} '{name}'; {hint}")


def counted(number: int, noun: str) -> str:
    """'1 row', '2 rows', '3 classes'."""
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def joined(names: list[str]) -> str:
    """'a, b and c'."""
    if not 1 < len(names) <= NAMES_LISTED:
        return listed(names)
    return f"{listed(names[:-1])} and {names[-1]}"
