"""LIBSVM's sparse rows: a label, then index:value pairs. What is left out is zero."""

import re
from bisect import bisect_right

import numpy as np

from bakeoff.core.data.limits import check_sparse_size
from bakeoff.core.data.numerals import PLAIN
from bakeoff.core.data.source import BLOCK_BYTES, Source
from bakeoff.core.data.table import SparseColumns, Table, Texts

PAIR = re.compile(rf"[0-9]{{1,18}}:(?:{PLAIN['.'].pattern}|[+-]?(?i:nan|inf))")
PAIRS = re.compile(rf"(?:\s++(?:{PAIR.pattern})(?!\S))*+\s*", re.ASCII)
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
    is_label = all(map(PLAIN["."].fullmatch, words[0].split(",")))
    return bool(is_label and ":" in words[1] and PAIR.fullmatch(words[-1]))


def read(source: Source) -> Table:
    from scipy.sparse import csr_array

    labels: list[str] = []
    lines: list[int] = []
    ends, blocks, number = [0], [], 0
    for passage in source.passages(BLOCK_BYTES):
        entries = []
        for line in passage.lines():
            number += 1
            if (content := line.partition("#")[0]).strip():
                label, pairs = _split(source, number, content)
            elif source.every_row and lines and not line.strip():
                label, pairs = "", ""
            else:
                continue
            labels.append(label)
            lines.append(number)
            entries.append(pairs)
            ends.append(ends[-1] + pairs.count(":"))
        check_sparse_size(source.name, 0, ends[-1])
        if text := " ".join(entries).replace(":", " ").strip():
            blocks.append(np.fromstring(text, sep=" ").reshape(-1, 2))

    while not labels[-1]:  # empty lines at the end shift nothing
        del labels[-1], lines[-1], ends[-1]

    def line_of(entry: int) -> int:
        return lines[bisect_right(ends, entry) - 1]

    indices, values = np.concatenate(blocks).T
    # A test file may never mention some of the training file's features.
    bounds = [int(indices.min(initial=1)), int(indices.max()), *_known_indices(source)]
    first, last = min(bounds), max(bounds)
    width = last - first + 1
    check_sparse_size(f"{source.name}, line {line_of(int(indices.argmax()))}", width, 0)
    parts = (values.copy(), (indices - first).astype(np.int32), np.array(ends, np.int32))
    matrix = csr_array(parts, shape=(len(lines), width))
    matrix.sort_indices()
    twice = np.setdiff1d(np.flatnonzero(np.diff(matrix.indices) == 0) + 1, ends)
    if len(twice):
        raise source.error(line_of(twice[0]), "an index is given twice")
    return Table(
        source.name,
        [*(f"x{index}" for index in range(first, last + 1)), "label"],
        SparseColumns(matrix, [Texts.of(labels)]),
        "LIBSVM",
        label=width,
        lines=np.array(lines),
        line_word="line",
        blank=[row for row, label in enumerate(labels) if not label],
    )


def _split(source: Source, number: int, line: str) -> tuple[str, str]:
    """A line's label, and its pairs."""
    label = LABEL.match(line)
    if not label or not PAIRS.fullmatch(line, label.end()):
        raise source.error(number, "expected a label and then index:value pairs")
    if "," in label[1]:
        raise source.error(number, f"'{label[1][:40]}' is several labels, and a row can have one")
    return label[1], line[label.end() :]


def _known_indices(source: Source) -> list[int]:
    if source.like is None:
        return []
    if not source.like.named:
        return [source.like.width - 1]
    return [int(f.name[1:]) for f in source.like.features if re.fullmatch("x[0-9]{1,9}", f.name)]
