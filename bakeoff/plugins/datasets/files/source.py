"""The bytes of a file or of standard input, unpacked and decoded."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property

from bakeoff.core.dataset import Schema
from bakeoff.core.errors import InputError
from bakeoff.core.options import Options
from bakeoff.core.tables.limits import MAX_BYTES

HEAD_BYTES = 2**16
HEAD_LINES = 100
CHUNK_BYTES = 2**18
GZIP = b"\x1f\x8b"
HARMLESS_BYTES = 2**26
# Tables shrink some tenfold, and sparse ones a few hundredfold; a bomb is near deflate's 1,032.
MAX_EXPANSION = 700
LINE_END = re.compile(rb"\r*\n|\r")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    options: Options
    like: Schema | None
    encoding: str = ""  # what the data was in, once it has been turned into UTF-8

    @cached_property
    def head_end(self) -> int:
        """Where the first lines end: enough of them to tell how the file is written."""
        end = 0
        for _ in range(HEAD_LINES):
            end = self.line_end(end)
        return self.line_end(max(end - 1, HEAD_BYTES))

    @cached_property
    def head(self) -> list[str]:
        return self.lines(0, self.head_end)

    def line_end(self, position: int) -> int:
        found = LINE_END.search(self.data, position)
        return found.end() if found else len(self.data)

    def lines(self, start: int = 0, end: int | None = None) -> list[str]:
        text = self.data[start:end].decode(errors="replace")
        # A mark opens each of several files that were joined; Ctrl-Z closes old DOS files.
        text = text.replace("\ufeff", "").removesuffix("\x1a")
        return io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")


def load_bytes(path: str, name: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = _read_within_limits(
                file.read, name, MAX_BYTES, 0 if path == "-" else os.path.getsize(path)
            )
    except IsADirectoryError:
        raise InputError(f"{path} is a folder; name a file in it") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    if data.startswith(GZIP):
        try:
            with gzip.open(io.BytesIO(data)) as packed:
                data = _read_within_limits(packed.read, name, len(data))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file: {error}") from None
    if not data or data.isspace():
        raise InputError(f"{name} is empty")
    return data


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES // 2**30} GiB")
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * packed):
        raise InputError(f"{name} unpacks to over {MAX_EXPANSION} times its size; unpack it first")


def to_utf8(source: Source) -> Source:
    import chardet

    data, given = source.data, source.options.encoding
    encoding = given or chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(f"{source.name} is a binary file, not a table in a format bakeoff reads")
    try:
        encoding = codecs.lookup(encoding).name
        if given or encoding not in ("ascii", "utf-8"):
            data = data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise source.error(line, f"not valid {encoding}; name the right --encoding") from None
    return replace(source, data=data, encoding=encoding)


def _read_within_limits(
    read: Callable[[int], bytes], name: str, packed: int, expected: int = 0
) -> bytes:
    check_unpacked(name, packed, expected)
    data = io.BytesIO(read(expected))  # shares the bytes unless more follow
    data.seek(0, io.SEEK_END)
    while chunk := read(CHUNK_BYTES):
        data.write(chunk)
        check_unpacked(name, packed, data.tell())
    return data.getvalue()
