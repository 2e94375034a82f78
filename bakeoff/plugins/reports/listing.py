"""Breaks equations and commands into lines of fixed-width type."""

import shlex
from collections.abc import Callable, Iterator

from rich.cells import cell_len, chop_cells

from bakeoff.plugins.reports.blocks import Command, Equations
from bakeoff.plugins.reports.text import printable

INDENT = "    "
CONTINUED = " \\"


def listing(
    block: Equations | Command, width: int, clean: Callable[[str], str] = printable
) -> list[str]:
    if isinstance(block, Command):
        return _command([clean(item) for item in block.items], width)
    names = [clean(name) + ":" for name, _ in block.sums]
    column = max((size for size in map(cell_len, names) if size <= width // 3), default=0)
    lines = []
    for name, (_, terms) in zip(names, block.sums, strict=True):
        packed = _packed([name + " " * (column - cell_len(name)), *map(clean, terms)], width)
        lines += [piece for line in packed for piece in chop_cells(line, width)]
    return lines


def _packed(items: list[str], width: int) -> list[str]:
    lines = items[:1]
    for item in items[1:]:
        if cell_len(f"{lines[-1]} {item}") <= width:
            lines[-1] += f" {item}"
        else:
            lines.append(INDENT + item)
    return lines


def _command(items: list[str], width: int) -> list[str]:
    """Lines that a POSIX shell reads as the one command."""
    room = width - len(CONTINUED)
    lines = [
        line if cell_len(line) <= room else "\\\n".join(_split_item(line, room))
        for line in _packed(items, room)
    ]
    return f"{CONTINUED}\n".join(lines).split("\n")


def _split_item(item: str, width: int) -> Iterator[str]:
    """A backslash continues no line inside quotes, so each piece is quoted on its own."""
    line = INDENT[:-1]
    for word in shlex.split(item):
        line += " "
        piece = ""
        for character in word:
            if cell_len(line + shlex.quote(piece + character)) > width:
                yield line + (piece and shlex.quote(piece))
                line = piece = ""
            piece += character
        line += shlex.quote(piece)
    yield line
