"""Delimited text: comma, semicolon, tab, bar or blanks."""

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Table, places
from bakeoff.plugins.formats.dialect import find_dialect
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.quotes import StrayQuotes

# Below this, importing pandas takes longer than it saves.
LARGE_BYTES = 2**20
MARKUP = ("<!doctype", "<html", "<?xml")


def read(source: Source) -> Table:
    if not any(passage.text.strip() for passage in source.passages(2**10)):
        raise InputError(f"{source.name} is empty")
    if "".join(source.head[:10]).lstrip().lower().startswith(MARKUP):
        raise InputError(f"{source.name} is HTML or XML, not a table; save the data as CSV")
    dialect = find_dialect(source)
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
