"""Large delimited files: pandas reads passages of regular lines, and the csv module the rest."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from bakeoff.core.data.source import BLOCK_BYTES, Passage, Source
from bakeoff.core.data.table import Table
from bakeoff.plugins.formats.blocks import BlockReader
from bakeoff.plugins.formats.dialect import Dialect
from bakeoff.plugins.formats.gathering import Block, Gathering
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.kinds import find_kinds
from bakeoff.plugins.formats.quotes import StrayQuotes

THREADS = min(4, os.cpu_count() or 1)
LONGEST_RECORD = 2**22  # characters; past this, an open quote is taken never to close
COLUMN_BYTES = 2**11  # pandas pays for each column of each passage, so wide files get long ones


def read_large(source: Source, dialect: Dialect, quotes: StrayQuotes, reading: str) -> Table:
    head = quotes.removed(source.head, at_end=False)
    top = dialect.rows(source, head[: dialect.finished(head)] or head)
    grid = Grid(source, top)
    layout = grid.layout
    kinds = find_kinds(source, dialect.separator, layout.names, grid.data_rows(top, at_end=False))
    next_line = layout.first_line
    gathering = Gathering(source, kinds, next_line)
    unfinished: list[str] = []  # the start of a record that goes on in the next passage
    passages = _from_line(source, next_line, max(BLOCK_BYTES, COLUMN_BYTES * layout.width))
    for passage, block in _with_blocks(passages, BlockReader(dialect, kinds, layout)):
        if (
            block
            and not unfinished
            and (len(block.lines) == block.line_count or not source.every_row)
        ):
            gathering.add_block(block, next_line, passage.reach)
            next_line += block.line_count
            continue
        lines = quotes.removed(unfinished + passage.lines(), next_line, at_end=passage.is_last)
        gives_up = passage.is_last or sum(map(len, unfinished)) > LONGEST_RECORD
        end = len(lines) if gives_up else dialect.finished(lines)
        rows = dialect.rows(source, lines[:end], next_line)
        gathering.add_rows(grid.data_rows(rows, at_end=passage.is_last), passage.reach)
        next_line, unfinished = next_line + end, lines[end:]
    table = grid.table(*gathering.finish(), reading)
    table.decimal = kinds.evident_mark
    return table


def _from_line(source: Source, line: int, size: int) -> Iterator[Passage]:
    above = line - 1
    # The last passage is as long as the head, and so holds all of any totals.
    for passage in source.passages(size, tail=max(2, sum(map(len, source.head)))):
        *skipped, rest = passage.text.split("\n", above)
        above -= len(skipped)
        yield passage._replace(text="" if above else rest)


def _with_blocks(
    passages: Iterator[Passage], reader: BlockReader
) -> Iterator[tuple[Passage, Block | None]]:
    """Each passage with its block, in order, while threads read the next few."""
    waiting: deque[tuple[Passage, Future[Block | None]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for passage in passages:
            waiting.append((passage, pool.submit(reader.read, passage)))
            while len(waiting) > (0 if passage.is_last else THREADS):
                earliest, block = waiting.popleft()
                yield earliest, block.result()
