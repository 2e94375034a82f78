"""Weka's ARFF."""

import re
from collections.abc import Iterator

import numpy as np

from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Column, Table, Texts

# liac-arff has no date type, and truncates what is declared an integer.
DECLARED = r"""(?i)^(@attribute\s+(?:'[^']*'|"[^"]*"|\S+))\s+"""
DATE = re.compile(DECLARED + r"date\b.*")
NUMBER = re.compile(DECLARED + r"(?:integer|real|numeric)\b.*")


def recognises(source: Source) -> bool:
    opening = next((line for line in source.head if _has_content(line)), "")
    return opening.lstrip().lower().startswith("@relation")


def read(source: Source) -> Table:
    import arff

    lines = [_declaration(line) if "@" in line else line for line in source.lines()]
    content = [number for number, line in enumerate(lines, start=1) if _has_content(line)]
    data = [number for number in content if not lines[number - 1].startswith("@")]
    check_size(source.name, len(data), len(content) - len(data))
    reached = 0

    def counting() -> Iterator[str]:
        nonlocal reached
        for line in lines:
            reached += 1
            yield line

    try:
        document = arff.load(counting())
    except (arff.ArffException, ValueError) as error:
        raise source.error(reached, f"not valid ARFF: {_cause(error)}") from None
    columns: list[Column] = []
    for at, (_, kind) in enumerate(document["attributes"]):
        cells = [row[at] for row in document["data"]]
        if kind == "NUMERIC":
            columns.append(np.array(cells, dtype=np.float64))
        else:
            columns.append(Texts.of((cell or "" for cell in cells), categorical=kind != "STRING"))
    names = [name for name, _ in document["attributes"]]
    return Table(source.name, names, columns, "ARFF", lines=np.array(data), line_word="line")


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%")


def _declaration(line: str) -> str:
    if not line.lstrip().startswith("@"):
        return line
    line = line.lstrip().replace("\t", " ")
    return NUMBER.sub(r"\1 NUMERIC", DATE.sub(r"\1 STRING", line))


def _cause(error: Exception) -> str:
    """The kind of error in words: the library's own messages fail on data that holds a '%'."""
    return re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__).lower()
