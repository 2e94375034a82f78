"""Reads a file into a table, with the first format that recognises it."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import as_in_training
from bakeoff.core.data.dataset import Schema
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.source import Source, extension_of
from bakeoff.core.data.table import Table
from bakeoff.core.data.unpacking import unpacked
from bakeoff.core.results.options import Options


def _by_extension(source: Source) -> bool:
    """A placeholder: `Format` puts a test of its own extensions in this one's place."""
    return False


class Format(Struct, frozen=True):
    """A kind of data file.

    `read` returns a DataFrame, a dict of columns, `(X, y)` or a `Table`. Unless `recognises` is
    given, the format takes every file that has one of its extensions.
    """

    name: str
    extensions: tuple[str, ...]
    read: Callable[[Source], Any]
    recognises: Callable[[Source], bool] = _by_extension

    def __post_init__(self) -> None:
        given: str | Sequence[str] = self.extensions
        endings = [given] if isinstance(given, str) else given
        extensions = tuple(f".{ending.lower().lstrip('.')}" for ending in endings)
        force_setattr(self, "extensions", extensions)
        if self.recognises is _by_extension:
            force_setattr(self, "recognises", lambda source: source.extension in extensions)


# From a file's extension to the formats worth trying, in order.
Formats: TypeAlias = Callable[[str], Sequence[Format]]


def read_file(
    path: str,
    formats: Formats,
    options: Options,
    like: Schema | None = None,
    *,
    every_row: bool = False,
) -> Table:
    """`path` may be "-" for standard input. `like` is the training schema of a second file.

    With `every_row`, a row that holds no data keeps its place and is listed in `Table.blank`.
    """
    name = "stdin" if path == "-" else Path(path).name or path
    if like:
        options = as_in_training(options, like)
    tried = formats(extension_of(name))
    with unpacked(path, name) as file:
        source = Source(name, file, file.seek(0, io.SEEK_END), options, like, every_row)
        for candidate in tried:
            file.seek(0)
            if candidate.recognises(source):
                file.seek(0)
                table = _as_table(candidate.read(source), name, candidate.name)
                table.notes += source.notes
                return table
    raise InputError(f"{name} is in no format that bakeoff reads")


def _as_table(data: Any, name: str, reading: str) -> Table:
    if isinstance(data, Table):
        table = data
    elif data is None or (isinstance(data, tuple) and len(data) != 2):
        raise InputError(f"the {reading} format must return a table or (X, y) for {name}")
    else:
        table = table_from(name, *(data if isinstance(data, tuple) else [data]))
        table.reading = reading
    table.check_size()
    return table
