"""Breaks equations and commands into lines of fixed-width type."""

from collections.abc import Callable

from rich.cells import cell_len

from bakeoff.plugins.reports.blocks import Command, Equations
from bakeoff.plugins.reports.shells import posix_lines
from bakeoff.plugins.reports.text import printable
from bakeoff.plugins.reports.wrapping import packed, wrap


def listing(
    block: Equations | Command, width: int, clean: Callable[[str], str] = printable
) -> list[str]:
    if isinstance(block, Command):
        return posix_lines([clean(item) for item in block.items], width)
    names = [clean(name) + ":" for name, _ in block.sums]
    column = max((size for size in map(cell_len, names) if size <= width // 3), default=0)
    lines = []
    for name, (_, terms) in zip(names, block.sums, strict=True):
        whole = packed([name + " " * (column - cell_len(name)), *map(clean, terms)], width)
        lines += [part for line in whole for part in wrap(line, width)]
    return lines
