"""Colours, markers and fonts."""

from contextlib import AbstractContextManager
from functools import cache

import matplotlib.style
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from bakeoff.plugins.reports.text import printable
from bakeoff.plugins.reports.wrapping import wrap

# Okabe and Ito's colour-blind safe palette. Its length shares no factor with the markers'.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555")
MARKERS = "os^DvP<X>*hpd"
BLUE, ORANGE, VERMILION, GREY = COLOURS[0], COLOURS[1], COLOURS[5], COLOURS[6]

_CJK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "SimHei")


def house_style() -> AbstractContextManager[None]:
    """The same figure whatever the user's matplotlibrc says, and theirs back afterwards."""
    settings = {
        "font.family": _families(),
        "font.size": 9,
        "text.parse_math": False,
        "axes.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "savefig.dpi": 130,
        "svg.hashsalt": "bakeoff",
    }
    return matplotlib.style.context(["default", settings])


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def marker(place: int) -> str:
    return MARKERS[place % len(MARKERS)]


def percent_tick(share: float, _place: float) -> str:
    """An axis may run past 100% to leave a border, but has no tick label there."""
    return f"{round(share * 100, 6):g}%" if -1e-9 < share < 1 + 1e-9 else ""


def label(text: str, width: int = 40, lines: int = 3) -> str:
    """Wrapped, with a code point for each character that no font has."""
    shown = "".join(
        character
        if character.isascii() or any(font.get_char_index(ord(character)) for font in _fonts())
        else f"[U+{ord(character):04X}]"
        for character in printable(text)
    )
    if len(shown) > (room := width * lines):
        shown = f"{shown[: room // 2]}…{shown[-(room // 2 - 1) :]}"  # names often differ at the end
    return "\n".join(wrap(shown, width))


@cache
def _families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *[family for family in _CJK_FONTS if family in installed][:1]]


def _fonts() -> list[FT2Font]:
    wanted = (font_manager.FontProperties(family=[family]) for family in _families())
    return [font_manager.get_font(font_manager.findfont(each)) for each in wanted]
