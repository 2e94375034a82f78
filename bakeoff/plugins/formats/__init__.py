"""Reads a file into a table, choosing the reader by what the file holds."""

import io
from pathlib import Path

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import as_in_training
from bakeoff.core.data.dataset import Schema
from bakeoff.core.data.source import UNICODE, Source, as_text
from bakeoff.core.data.table import Table
from bakeoff.core.data.unpacking import unpacked
from bakeoff.core.results.options import Options
from bakeoff.plugins.formats import arff, delimited, libsvm, parquet, spreadsheet


def read_file(path: str, options: Options, like: Schema | None = None) -> Table:
    """`path` may be "-" for standard input. `like` is the training schema of a second file."""
    name = "stdin" if path == "-" else Path(path).name or path
    if like:
        options = as_in_training(options, like)
    with unpacked(path, name) as file:
        return _read(Source(name, file, file.seek(0, io.SEEK_END), options, like))


def _read(source: Source) -> Table:
    if spreadsheet.recognises(source):
        return spreadsheet.read(source)
    if parquet.recognises(source):
        return parquet.read(source)
    source = as_text(source)
    if not any(passage.text.strip() for passage in source.passages(2**10)):
        raise InputError(f"{source.name} is empty")
    reader = next((kind for kind in (arff, libsvm) if kind.recognises(source)), delimited)
    table: Table = reader.read(source)
    if not source.options.encoding and source.encoding not in UNICODE:
        table.notes.append(
            f"Guessed that {source.name} is in {source.encoding}; if names look wrong, "
            "give the right --encoding."
        )
    return table
