"""Opens a file or standard input, and unpacks it, within the limits on size."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import MAX_BYTES

CHUNK_BYTES = 2**18
GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
HARMLESS_BYTES = 2**26
# Tables shrink some tenfold, and sparse ones a few hundredfold; a bomb is near deflate's 1,032.
MAX_EXPANSION = 700


@contextmanager
def unpacked(path: str, name: str) -> Iterator[BinaryIO]:
    """A file that can be read again and again: an ordinary one stays on the disk."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            is_ordinary = path != "-" and os.path.isfile(path) and os.path.getsize(path) > 0
            yield _without_gzip(file if is_ordinary else _in_memory(file.read, name), name)
    except IsADirectoryError:
        raise InputError(f"{path} is a folder; name a file in it") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES // 2**30} GiB")
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * packed):
        raise InputError(f"{name} unpacks to over {MAX_EXPANSION} times its size; unpack it first")


def zip_members(file: BinaryIO, name: str) -> list[str]:
    """The names in an archive that is safe to unpack."""
    import zipfile

    members = zipfile.ZipFile(file).infolist()
    check_unpacked(name, file.seek(0, io.SEEK_END), sum(member.file_size for member in members))
    return [member.filename for member in members]


def _without_gzip(file: BinaryIO, name: str) -> BinaryIO:
    size = file.seek(0, io.SEEK_END)
    check_unpacked(name, size, size)
    file.seek(0)
    if file.read(len(GZIP)) != GZIP:
        return file
    file.seek(0)
    try:
        with gzip.open(file) as packed:
            return _in_memory(packed.read, name, size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from None


def _in_memory(read: Callable[[int], bytes], name: str, packed: int = MAX_BYTES) -> BinaryIO:
    file = io.BytesIO()
    while chunk := read(CHUNK_BYTES):
        file.write(chunk)
        check_unpacked(name, packed, file.tell())
    return file
