"""LIBSVM's sparse rows: a label, then index:value pairs. What is left out is zero."""

import re

import numpy as np

from bakeoff.core.data.limits import check_size
from bakeoff.core.data.numerals import PLAIN
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Column, Table, Texts

PAIR = re.compile(rf"[0-9]{{1,18}}:(?:{PLAIN['.'].pattern}|[+-]?(?i:nan|inf))")
PAIRS = re.compile(rf"(?:\s++(?:{PAIR.pattern})(?!\S))*+\s*")
LABEL = re.compile(r"\s*([^\s:;]+)(?:\s+qid:\d+)?")
SAMPLE_LINES = 20


def recognises(source: Source) -> bool:
    if source.options.separator is not None:
        return False
    rows = [words for line in source.head if (words := line.partition("#")[0].split())]
    rows = [words for words in rows[:SAMPLE_LINES] if len(words) > 1]
    return sum(map(_is_sparse_row, rows)) > len(rows) / 2


def _is_sparse_row(words: list[str]) -> bool:
    # A date before a time of day looks much the same, but is no number.
    return bool(PLAIN["."].fullmatch(words[0]) and ":" in words[1] and PAIR.fullmatch(words[-1]))


def read(source: Source) -> Table:
    labels, lines, entries = [], [], []
    for number, line in enumerate(source.lines(), start=1):
        line = line.partition("#")[0]
        if not line.strip():
            continue
        label = LABEL.match(line)
        if not label or not PAIRS.fullmatch(line, label.end()):
            raise source.error(number, "expected a label and then index:value pairs")
        pairs = np.array(line[label.end() :].replace(":", " ").split(), float).reshape(-1, 2)
        if len(set(pairs[:, 0].tolist())) < len(pairs):
            raise source.error(number, "an index is given twice")
        labels.append(label[1])
        lines.append(number)
        entries.append(pairs)

    pairs = np.concatenate(entries)
    indices = pairs[:, 0].astype(np.int64)
    rows = np.repeat(np.arange(len(entries)), [len(entry) for entry in entries])
    # A test file may never mention some of the training file's features.
    bounds = [int(indices.min(initial=1)), int(indices.max(initial=1)), *_known_indices(source)]
    first, last = min(bounds), max(bounds)
    widest = lines[rows[indices.argmax()]] if len(indices) else 1
    check_size(f"{source.name}, line {widest}", len(lines), last - first + 1)
    matrix = np.zeros((last - first + 1, len(lines)))
    matrix[indices - first, rows] = pairs[:, 1]
    columns: list[Column] = [*matrix, Texts.of(labels)]
    names = [*(f"x{index}" for index in range(first, last + 1)), "label"]
    return Table(
        source.name,
        names,
        columns,
        "LIBSVM",
        label=len(matrix),
        lines=np.array(lines),
        line_word="line",
    )


def _known_indices(source: Source) -> list[int]:
    if source.like is None:
        return []
    if not source.like.named:
        return [source.like.width - 1]
    return [int(f.name[1:]) for f in source.like.features if re.fullmatch("x[0-9]{1,9}", f.name)]
