"""Reads a file into a table, with the first format that recognises it."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import as_in_training
from bakeoff.core.data.dataset import Schema
from bakeoff.core.data.source import UNICODE, Source, as_text
from bakeoff.core.data.table import Table
from bakeoff.core.data.unpacking import unpacked
from bakeoff.core.results.options import Options


class Format(Struct, frozen=True):
    """A kind of data file."""

    name: str
    extensions: tuple[str, ...]  # lower case, with the dot
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Table]
    is_text: bool = True


# From a file's extension to the formats worth trying, in order.
Formats: TypeAlias = Callable[[str], Sequence[Format]]


def read_file(path: str, formats: Formats, options: Options, like: Schema | None = None) -> Table:
    """`path` may be "-" for standard input. `like` is the training schema of a second file."""
    name = "stdin" if path == "-" else Path(path).name or path
    if like:
        options = as_in_training(options, like)
    tried = formats(Path(name.lower().removesuffix(".gz")).suffix)
    with unpacked(path, name) as file:
        return _read(Source(name, file, file.seek(0, io.SEEK_END), options, like), tried)


def _read(source: Source, formats: Sequence[Format]) -> Table:
    table: Table
    if binary := next((f for f in formats if not f.is_text and f.recognises(source)), None):
        table = binary.read(source)
        return table
    source = as_text(source)
    if not any(passage.text.strip() for passage in source.passages(2**10)):
        raise InputError(f"{source.name} is empty")
    table = next(f for f in formats if f.is_text and f.recognises(source)).read(source)
    if not source.options.encoding and source.encoding not in UNICODE:
        table.notes.append(
            f"Guessed that {source.name} is in {source.encoding}; if names look wrong, "
            "give the right --encoding."
        )
    return table
