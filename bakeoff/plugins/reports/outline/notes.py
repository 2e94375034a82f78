"""Keeps a list of remarks to a length that people read."""

from collections.abc import Iterable, Iterator

from bakeoff.core.contract.errors import counted, listed
from bakeoff.plugins.reports.blocks import Paragraph, Tone

MOST_NOTES = 12


def capped(notes: Iterable[str], tone: Tone = "note") -> Iterator[Paragraph]:
    every = [" ".join(note.split()) for note in notes]
    yield from (Paragraph(note, tone) for note in every[:MOST_NOTES])
    if hidden := len(every[MOST_NOTES:]):
        yield Paragraph(f"{counted(hidden, 'more line')} like these; --format json has all", tone)


def by_remark(remarks: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """From pairs of a name and a remark on it, the names that share each remark."""
    names: dict[str, list[str]] = {}
    for name, remark in remarks:
        names.setdefault(remark, []).append(name)
    return names


def attributed(remarks: Iterable[tuple[str, str]], tone: Tone = "note") -> Iterator[Paragraph]:
    """Each remark once, after the names that it is about."""
    shared = by_remark(remarks).items()
    return capped((f"{listed(names)}: {remark}" for remark, names in shared), tone)
