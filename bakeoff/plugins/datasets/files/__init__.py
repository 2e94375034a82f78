"""Reads a file into a table, choosing the reader by what the file holds."""

from pathlib import Path

from bakeoff.core.dataset import Schema
from bakeoff.core.options import Options
from bakeoff.core.tables import Table
from bakeoff.core.tables.conforming import as_in_training
from bakeoff.plugins.datasets.files import arff, delimited, libsvm, parquet, spreadsheet
from bakeoff.plugins.datasets.files.source import Source, load_bytes, to_utf8


def read_file(path: str, options: Options, like: Schema | None = None) -> Table:
    """`path` may be "-" for standard input. `like` is the training schema of a second file."""
    name = "stdin" if path == "-" else Path(path).name or path
    if like:
        options = as_in_training(options, like)
    source = Source(name, load_bytes(path, name), options, like)
    if spreadsheet.recognises(source):
        return spreadsheet.read(source)
    if parquet.recognises(source):
        return parquet.read(source)
    source = to_utf8(source)
    if arff.recognises(source):
        return arff.read(source)
    if libsvm.recognises(source):
        return libsvm.read(source)
    return delimited.read(source)
