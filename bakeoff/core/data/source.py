"""An open file, as bytes, or as text in lines and in passages of lines."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dataset import Schema
from bakeoff.core.results.options import Options

HEAD_BYTES = 2**16
HEAD_LINES = 100
HEAD_LONG_LINES = 20  # fewer will do when they are too long to be titles
LONG_LINE = 2_000
CAUSE_LENGTH = 120
BLOCK_BYTES = 2**21
DETECTED_BYTES = 2**24  # a later byte that does not fit the encoding is refused, by line
UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
)
# A table has few words to judge by, so each rarer candidate takes files from the common ones.
LEGACY = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1256", "cp874", "cp850", "mac-roman"),
    *("koi8-r", "gb18030", "cp932", "euc-jp", "cp949"),
)
WORD_BREAKS = bytes.maketrans(b',;"', b"   ")
LINE_END = re.compile(r"\r{0,2}\n|\r")


class Passage(NamedTuple):
    """A run of whole lines, which end in a line feed whatever the file has."""

    text: str
    reach: float  # the share of the file that has been read so far
    is_last: bool = False

    def lines(self) -> list[str]:
        return io.StringIO(self.text).readlines()


@dataclass(frozen=True)
class Source:
    """A data file, already unpacked, as a format gets it."""

    name: str
    file: BinaryIO
    size: int
    options: Options
    like: Schema | None = None  # how the training file was read, if this is a second file
    every_row: bool = False  # whether rows that hold no data must keep their place
    notes: list[str] = field(default_factory=list)  # for the user: what was guessed or skipped

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    def read(self, count: int | None = None) -> bytes:
        """The first bytes, or all of them."""
        self.file.seek(0)
        return self.file.read(self.size if count is None else count)

    def text(self) -> str:
        return "".join(passage.text for passage in self.passages(BLOCK_BYTES))

    def lines(self) -> list[str]:
        return [line for passage in self.passages(BLOCK_BYTES) for line in passage.lines()]

    @cached_property
    def head(self) -> list[str]:
        """The first lines: enough to tell how the file is written. A binary has none."""
        lines: list[str] = []
        for passage in self.passages(HEAD_BYTES) if self.encoding else ():
            lines += passage.lines()
            long_lines = sum(len(line) > LONG_LINE for line in lines)
            if len(lines) >= HEAD_LINES or long_lines >= HEAD_LONG_LINES:
                break
        return lines

    @cached_property
    def encoding(self) -> str | None:
        """None for a binary file."""
        if given := self.options.encoding:
            try:
                "".encode(given)
            except (LookupError, ValueError):
                raise InputError(f"unknown encoding '{given}'") from None
            return codecs.lookup(given).name
        import chardet

        sample, known = _telling_bytes(self.read(DETECTED_BYTES)), (*UNICODE, *LEGACY)
        guess = chardet.detect(sample, max_bytes=DETECTED_BYTES, include_encodings=known)
        if (found := guess["encoding"]) is None:
            return None
        name = codecs.lookup(found).name
        if name not in UNICODE:
            self.notes.append(
                f"Guessed that {self.name} is in {name}; if names look wrong, "
                "give the right --encoding."
            )
        return "utf-8" if name == "ascii" else name  # its superset, for the rest of the file

    def passages(self, size: int, tail: int = 2) -> Iterator[Passage]:
        """The text in passages of about `size` bytes, and a last of `tail` characters or more."""
        if self.encoding is None:
            raise InputError(f"{self.name} is a binary file, not a table in a format bakeoff reads")
        self.file.seek(0)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        text, more = "", True
        while more:
            data = self.file.read(max(size, len(text)))
            more = bool(data)
            try:
                text += decoder.decode(data, final=not more)
            except UnicodeError as error:
                raise self._undecodable(error) from None
            end = max(text.rfind(mark, 0, -tail) for mark in "\r\n")
            if more and end >= 0 and (found := LINE_END.match(text, end)):
                passage, text = _evened(text[: found.end()]), text[found.end() :]
                yield Passage(passage, min(1.0, (self.file.tell() - len(text)) / self.size))
        yield Passage(_evened(text).removesuffix("\x1a"), 1.0, True)  # Ctrl-Z closes old DOS files

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    @contextmanager
    def refusing_damage(self, kind: str) -> Iterator[None]:
        """Around a library's reader, which may raise anything on a file that is cut or garbled."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            cause = " ".join(str(error).split())[:CAUSE_LENGTH] or type(error).__name__
            raise InputError(f"{self.name} is not a readable {kind}: {cause}") from None

    def _undecodable(self, error: UnicodeError) -> InputError:
        unread = len(getattr(error, "object", b"")) - getattr(error, "start", 0)
        line = self.read(self.file.tell() - unread).count(b"\n") + 1
        return self.error(line, f"not valid {self.encoding}; name the right --encoding")


def extension_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _telling_bytes(start: bytes) -> bytes:
    """The distinct words that are not ASCII: digits and repeats would drown them."""
    if b"\0" in start:  # UTF-16, UTF-32 or no text at all
        return start
    if start.isascii():
        return start[:HEAD_BYTES]
    lines = (line for line in io.BytesIO(start) if not line.isascii())
    words = (word for line in lines for word in line.translate(WORD_BREAKS).split())
    sample = b" ".join(dict.fromkeys(word for word in words if not word.isascii()))
    # chardet forgives a last character that is cut short, which only a cut file may have.
    return sample if len(start) == DETECTED_BYTES and start[-1] > 127 else sample + b"\n"


def _evened(text: str) -> str:
    text = text.replace("\ufeff", "")  # it opens each of several files that were joined
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text
