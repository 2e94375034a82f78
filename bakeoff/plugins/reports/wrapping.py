"""Breaks text into lines without breaking a word."""

import re

from rich.cells import cell_len, chop_cells

INDENT = "    "
_WORD = re.compile(r"( *)((?:p [=<] |[^ ])+)")  # "p = 0.03" stays together
# Where a word that is too long for a line may break, the best places first.
_JOINTS = (re.compile(r"(?<=[:,])(?!\d{3}\b)|(?<=[/\\])"), re.compile(r"(?<=[-_=.(])(?!\d)"))


def wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for space, word in _WORD.findall(text):
        for piece in pieces(word, width):
            if lines[-1] and cell_len(lines[-1] + space + piece) > width:
                lines.append(piece)
            else:
                lines[-1] += (lines[-1] and space) + piece
            space = ""
    return lines


def pieces(word: str, width: int, level: int = 0) -> list[str]:
    """The word whole if it fits. Else a spec's parameters, a path's folders or a name's parts."""
    if cell_len(word) <= width:
        return [word]
    if level == len(_JOINTS):
        return chop_cells(word, width)
    parts = filter(None, _JOINTS[level].split(word))
    return [piece for part in parts for piece in pieces(part, width, level + 1)]


def packed(items: list[str], width: int) -> list[str]:
    """Whole items, as many to a line as fit. Lines after the first are indented."""
    lines = items[:1]
    for item in items[1:]:
        if cell_len(f"{lines[-1]} {item}") <= width:
            lines[-1] += f" {item}"
        else:
            lines.append(INDENT + item)
    return lines
