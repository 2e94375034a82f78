"""The repeat command, written so that it pastes into the user's shell."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len

from bakeoff.plugins.reports.wrapping import packed, pieces

HOME = "~/"
CONTINUED = " \\"

_BARE_ON_WINDOWS = re.compile(r"--?[a-z-]+|\w[\w./\\:+-]*", re.ASCII)
# What cmd or PowerShell acts on even between double quotes.
_LIVE_ON_WINDOWS = re.compile(r'[$`"“”„%]|\\$')


def is_windows_shell() -> bool:
    """Git Bash and its kin run on Windows too, and set SHELL."""
    return os.name == "nt" and "SHELL" not in os.environ


def posix_lines(items: list[str], width: int) -> list[str]:
    room = width - len(CONTINUED)
    written = [" ".join(map(_posix_word, shlex.split(item))) for item in items]
    lines = [
        line if cell_len(line) <= room else "\\\n".join(_split_line(line, room))
        for line in packed(written, room)
    ]
    return f"{CONTINUED}\n".join(lines).split("\n")


def windows_lines(items: list[str]) -> list[str]:
    """One line, as the two shells continue lines differently; one each if they quote so too."""
    words = [
        str(Path.home() / word.removeprefix(HOME)) if word.startswith(HOME) else word
        for item in items
        for word in shlex.split(item)
    ]
    for_cmd = " ".join(map(_cmd_word, words))
    if not any(map(_LIVE_ON_WINDOWS.search, words)):
        return [for_cmd]
    return ["In PowerShell:", " ".join(map(_powershell_word, words)), "In cmd:", for_cmd]


def _posix_word(word: str, /) -> str:
    """The shell reads `~/` as the home folder only outside quotes."""
    rest = word.removeprefix(HOME)
    return shlex.quote(word) if rest == word else HOME + shlex.quote(rest)


def _split_line(whole: str, width: int) -> Iterator[str]:
    """A backslash continues no line inside quotes, so each piece is quoted on its own."""
    line = whole[: len(whole) - len(whole.lstrip())]
    for word in shlex.split(whole):
        quote, held = _posix_word, ""
        for piece in pieces(word, width // 2):
            if cell_len(line + quote(held + piece)) > width:
                yield line + (held and quote(held))
                quote, line, held = shlex.quote if held else quote, "", ""
            held += piece
        line += quote(held) + " "
    yield line[:-1]


def _powershell_word(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _cmd_word(word: str) -> str:
    """Backslashes count double before a quote, and only outside quotes can a % be escaped."""
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    escaped = re.sub(r'(\\+)(?=["%]|$)', r"\1\1", word).replace('"', '""').replace("%", '"^%"')
    return f'"{escaped}"'
