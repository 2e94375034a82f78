"""Delimited text: comma, semicolon, tab, bar or blanks."""

from dataclasses import replace

import msgspec

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dropping import SHORT_SENTENCE
from bakeoff.core.data.source import Source
from bakeoff.core.data.spellings import folded
from bakeoff.core.data.table import Table, places
from bakeoff.plugins.formats.dialect import BLANKS, Dialect, find_dialect
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.quotes import StrayQuotes

# Below this, importing pandas takes longer than it saves.
LARGE_BYTES = 2**20
MARKUP = ("<!doctype", "<html", "<?xml")
NO_SEPARATOR = "\x1f"  # one that no text has


def read(source: Source) -> Table:
    if not any(passage.text.strip() for passage in source.passages(2**10)):
        raise InputError(f"{source.name} is empty")
    if "".join(source.head[:10]).lstrip().lower().startswith(MARKUP):
        raise InputError(f"{source.name} is HTML or XML, not a table; save the data as CSV")
    dialect = find_dialect(source)
    if texts := _as_a_text_a_line(source, dialect):
        return read(texts)
    reading = f"{dialect} text"
    if source.encoding not in ("utf-8", "utf-8-sig"):
        reading += f" in {source.encoding}"
    quotes = StrayQuotes(dialect, source.head)
    if source.size < LARGE_BYTES:
        rows = dialect.rows(source, quotes.removed(source.lines()))
        table = Grid(source, rows).table_of(rows, reading)
    else:
        from bakeoff.plugins.formats.large import read_large

        table = read_large(source, dialect, quotes, reading)
    if quotes.lines:
        where = places("line", sorted(quotes.lines))
        table.notes.append(f"Ignored a stray quote in {where} of {source.name}.")
    table.points_may_group = dialect.separator == ";"
    return table


def _as_a_text_a_line(source: Source, dialect: Dialect) -> Source | None:
    """New rows for a model of one text need no separator, and their blanks and commas are none."""
    like, options = source.like, source.options
    if not like or [f.text for f in like.features] != [True] or options.separator:
        return None
    name, first = folded(like.features[0].name), next(filter(str.strip, source.head), "").strip()
    has_header = folded(first.strip('"')) == name
    rows = [cells for _, cells in dialect.split(source.head) if cells]
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    known = {name, *map(folded, like.classes)}
    is_table = is_even or any(folded(cell) in known for row in rows for cell in row)
    is_cut = dialect.separator != BLANKS or first.startswith(dialect.quote)
    if not has_header and (len(first.split()) < SHORT_SENTENCE or (is_table and is_cut)):
        return None
    header = has_header if options.header is None else options.header
    told = {"separator": NO_SEPARATOR, "header": header, "encoding": source.encoding}
    return replace(source, options=msgspec.structs.replace(options, **told))
