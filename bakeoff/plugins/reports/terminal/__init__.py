"""The terminal report."""

from collections.abc import Iterable, Iterator

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import (
    Bars,
    Block,
    Command,
    Equations,
    Heading,
    Paragraph,
    Plots,
    TextTable,
)
from bakeoff.plugins.reports.listing import listing
from bakeoff.plugins.reports.outline import outline
from bakeoff.plugins.reports.section import Section
from bakeoff.plugins.reports.shells import windows_lines
from bakeoff.plugins.reports.terminal.screen import Screen
from bakeoff.plugins.reports.terminal.table import bar_lines, table_lines

_TONES = {
    "plain": ("", ""),
    "verdict": ("", "bold"),
    "evidence": ("", ""),
    "finding": ("* ", "yellow"),
    "advice": ("> ", "cyan"),
    "note": ("- ", ""),
    "problem": ("! ", "red"),
}
# A blank line parts these from each other and from the rest.
_GROUPS = {"evidence": 1, "verdict": 2, "finding": 3, "advice": 4}


def show(document: Document) -> None:
    show_blocks(outline(document, detailed=False))


def show_blocks(blocks: Iterable[Block]) -> None:
    print(_text(blocks, Screen.of_standard_output()), end="", flush=True)


def render(document: Document) -> str:
    return plain_text(outline(document, detailed=False))


def plain_text(blocks: Iterable[Block]) -> str:
    """The same text wherever it is drawn: 80 columns, no colour."""
    return _text(blocks, Screen())


def _text(blocks: Iterable[Block], screen: Screen) -> str:
    lines: list[str] = []
    previous: Block | None = None
    start = 0
    for block in blocks:
        if drawn := list(_lines(block, screen)):
            if _is_title(previous) and _is_title(block):
                del lines[start:]  # nothing was drawn under it
            elif previous and _stand_apart(previous, block):
                lines.append("")
            start = len(lines)
            lines += drawn
            previous = block
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _is_title(block: Block | None) -> bool:
    return isinstance(block, Heading) and block.level == 1


def _stand_apart(above: Block, below: Block) -> bool:
    if isinstance(below, Heading | Plots):
        return True
    if isinstance(above, Heading):
        return False
    if isinstance(above, Paragraph) and isinstance(below, Paragraph):
        return _GROUPS.get(above.tone) != _GROUPS.get(below.tone)
    return not isinstance(below, Bars)


def _lines(block: Block, screen: Screen) -> Iterator[str]:
    match block:
        case Heading():
            # The headline breaks best between the data and the protocol.
            is_long = len(block.text) > screen.width
            for part in block.text.rsplit("; ", is_long):
                yield from screen.prose(part, style="bold cyan" if block.level == 1 else "bold")
        case Paragraph():
            yield from screen.prose(block.text, *_TONES[block.tone])
        case TextTable():
            yield from table_lines(block, screen)
        case Bars():
            yield from bar_lines(block, screen)
        case Command() if screen.is_windows:
            yield from map(screen.clean, windows_lines(block.items))
        case Plots(Section() as section):
            # Commands that draw no plot are spared the import.
            from bakeoff.plugins.reports.terminal.plots import plot_lines

            yield from plot_lines(section, screen)
        case Equations() | Command():
            yield from listing(block, screen.width, screen.clean)
