"""Small plots side by side, a learner each, so that curves which coincide all stay visible."""

from collections.abc import Iterator
from typing import NamedTuple

from bakeoff.plugins.reports.columns import padded
from bakeoff.plugins.reports.series import Values
from bakeoff.plugins.reports.terminal.canvas import Axis, framed, line_rows
from bakeoff.plugins.reports.terminal.screen import Screen
from bakeoff.plugins.reports.wrapping import wrap

NARROWEST, WIDEST = 24, 44
GUTTER = "  "


class Panel(NamedTuple):
    name: str
    xs: Values
    ys: Values
    x: Axis
    y: Axis
    caption: str
    colour: str
    height: int


def panel_rows(title: str, panels: list[Panel], most: int, screen: Screen) -> Iterator[str]:
    """`most` is the largest number of panels under any title, so that all get one width."""
    across = min(most, (screen.width + len(GUTTER)) // (NARROWEST + len(GUTTER)))
    width = min(WIDEST, (screen.width + len(GUTTER)) // across - len(GUTTER))
    yield from screen.prose(title, style="bold")
    for start in range(0, len(panels), across):
        if start:
            yield ""
        row = panels[start : start + across]
        margin = max(
            4,
            *(
                len(label)
                for p in row
                for label in (p.y.low_label, p.y.high_label, p.y.break_label)
            ),
        )
        names = [
            [padded(line, width) for line in wrap(screen.clean(panel.name), width)] for panel in row
        ]
        plots = [_plot_lines(panel, width, margin, screen) for panel in row]
        captions = [
            [padded(" " * (margin + 1) + line, width) for line in wrap(text, width - margin - 1)]
            for text in (panel.caption for panel in row)
        ]
        for stacks in (names, plots, captions):
            for level in range(max(map(len, stacks))):
                cells = [stack[level] if level < len(stack) else " " * width for stack in stacks]
                if (line := GUTTER.join(cells)).strip():
                    yield line


def _plot_lines(panel: Panel, width: int, margin: int, screen: Screen) -> list[str]:
    inner = width - margin - 1
    rows = line_rows(panel.xs, panel.ys, panel.x, panel.y, (inner, panel.height), screen)
    painted = [screen.paint(row, panel.colour) for row in rows]
    return framed(painted, panel.x, panel.y, inner, margin, screen)
