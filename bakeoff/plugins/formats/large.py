"""Large delimited files: compiled code reads blocks of regular lines, the csv module the rest."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from bakeoff.core.data.source import BLOCK_BYTES, LINE_END, Passage, Source
from bakeoff.core.data.table import Table
from bakeoff.core.study.race import cores
from bakeoff.plugins.formats.dialect import Dialect
from bakeoff.plugins.formats.gathering import Block, Gathering, plan_columns
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.scanner import Scanner

THREADS = min(4, cores())
LONGEST_RECORD = 2**22  # characters; past this, an open quote is taken never to close


def read_large(source: Source, dialect: Dialect, reading: str) -> Table:
    top = dialect.rows(source, source.head[: dialect.finished(source.head)] or source.head)
    grid = Grid(source, top)
    plan = plan_columns(source, dialect, grid.data_rows(top, at_end=False), grid.layout.width)
    next_line = grid.layout.first_line
    gathering = Gathering(source, plan, next_line)
    unfinished: list[str] = []  # the start of a record that goes on in the next passage
    scanner = Scanner(dialect, plan, grid.layout)
    for passage, block in _scanned(_from_line(source, next_line), scanner):
        if block and not unfinished:
            gathering.add_block(block, next_line, passage.reach)
            next_line += block.line_count
            continue
        lines = unfinished + passage.lines()
        gives_up = passage.is_last or sum(map(len, unfinished)) > LONGEST_RECORD
        end = len(lines) if gives_up else dialect.finished(lines)
        rows = dialect.rows(source, lines[:end], next_line)
        gathering.add_rows(grid.data_rows(rows, at_end=passage.is_last), passage.reach)
        next_line, unfinished = next_line + end, lines[end:]
    table = grid.table(*gathering.finish(), reading)
    table.decimal = plan.evident_mark
    return table


def _from_line(source: Source, line: int) -> Iterator[Passage]:
    above = line - 1
    # The last passage is as long as the head, and so holds all of any totals.
    for passage in source.passages(BLOCK_BYTES, tail=max(2, sum(map(len, source.head)))):
        ends = [found.end() for found in islice(LINE_END.finditer(passage.text), above)]
        above -= len(ends)
        yield passage._replace(text=passage.text[max(ends, default=0) :])


def _scanned(
    passages: Iterator[Passage], scanner: Scanner
) -> Iterator[tuple[Passage, Block | None]]:
    """Each passage with its scan, in order, while threads scan the next few."""
    waiting: deque[tuple[Passage, Future[Block | None]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for passage in passages:
            waiting.append((passage, pool.submit(scanner.scan, passage)))
            while len(waiting) > (0 if passage.is_last else 2 * THREADS):
                earliest, scan = waiting.popleft()
                yield earliest, scan.result()
