"""What the output can show: its width, its characters and colour."""

import shutil
from dataclasses import dataclass
from typing import Self

from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style

from bakeoff.plugins.reports.shells import is_windows_shell
from bakeoff.plugins.reports.text import printable
from bakeoff.plugins.reports.wrapping import wrap

NARROWEST = 40
WIDEST_PROSE = 100
_IN_ASCII = str.maketrans({"±": "+-", "─": "-", "│": "|", "┤": "|", "└": " ", "┊": ":", "■": "#"})


@dataclass(frozen=True)
class Screen:
    width: int = 80
    encoding: str = "utf-8"
    has_colour: bool = False
    is_windows: bool = False

    @classmethod
    def of_standard_output(cls) -> Self:
        console = Console()
        has_colour = bool(console.color_system) and not (console.no_color or console.legacy_windows)
        # rich would give a pipe the width of the terminal on standard error.
        width = max(shutil.get_terminal_size().columns, NARROWEST)
        return cls(width, console.encoding, has_colour, is_windows_shell())

    @property
    def has_unicode(self) -> bool:
        return self.encoding.startswith("utf")

    def clean(self, text: str) -> str:
        """The text as it will be written, so that it can be measured."""
        text = printable(text)
        if text.isascii() or self.has_unicode:
            return text
        escaped = text.translate(_IN_ASCII).encode(self.encoding, "backslashreplace")
        return escaped.decode(self.encoding)

    def paint(self, text: str, style: str) -> str:
        if not (self.has_colour and style):
            return text
        return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)

    def prose(self, text: str, bullet: str = "", style: str = "") -> list[str]:
        lines = wrap(self.clean(text), min(self.width, WIDEST_PROSE) - len(bullet))
        return [
            self.paint((" " * len(bullet) if number else bullet) + line, style)
            for number, line in enumerate(lines)
        ]
