"""Keeps a name from a user's file from acting as a control code or a formula."""

import re
import unicodedata

_JOINERS = "\u200c\u200d"  # invisible, but part of Persian words and of emoji
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNS = ("+", "-")  # common names of classes


def printable(text: str) -> str:
    """Spell out control characters, ESC and bidirectional overrides as Python would."""
    if text.isprintable():
        return text
    return "".join(
        character if _is_harmless(character) else ascii(character)[1:-1] for character in text
    )


def spreadsheet_safe(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = _FORMULA.match(cell) and not (_NUMBER.fullmatch(cell) or cell in _SIGNS)
    return f"'{cell}" if is_formula else cell


def _is_harmless(character: str) -> bool:
    is_space = unicodedata.category(character) == "Zs"
    return character.isprintable() or is_space or character in _JOINERS
