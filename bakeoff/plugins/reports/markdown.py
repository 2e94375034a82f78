"""The Markdown report, with tables as GitHub reads them."""

import re

from rich.cells import cell_len

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import (
    Bars,
    Block,
    Command,
    Heading,
    Paragraph,
    Plots,
    TextTable,
)
from bakeoff.plugins.reports.columns import padded
from bakeoff.plugins.reports.listing import listing
from bakeoff.plugins.reports.outline import outline, title
from bakeoff.plugins.reports.text import printable

# An underscore inside a word is no emphasis, so `sepal_length` stays readable.
_MARKUP = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d+(?=[.)]\s)|(?=[-+]))")
WIDEST_PADDING = 40


def render(document: Document) -> str:
    parts = map(_written, outline(document, detailed=True))
    text = "\n\n".join([f"# {_escaped(title(document))}", *filter(None, parts)])
    return text + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _written(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * (block.level + 1)} {_escaped(block.text)}"
        case Paragraph():
            text = _LIST_MARKER.sub(r"\1\\", _escaped(block.text).strip())
            return {"plain": "", "evidence": "", "verdict": "> "}.get(block.tone, "- ") + text
        case TextTable():
            return _table(block)
        case Bars():
            return _table(block.table())
        case Plots():
            return ""
        case _:
            code = "\n".join(listing(block, 100))
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
            return f"{fence}{'sh' if isinstance(block, Command) else 'text'}\n{code}\n{fence}"


def _table(table: TextTable) -> str:
    rows = [list(map(_escaped, row)) for row in [table.header, *table.rows]]
    columns = [
        (min(max(3, *map(cell_len, cells)), WIDEST_PADDING), is_numeric)
        for cells, is_numeric in zip(zip(*rows, strict=True), table.numeric_columns(), strict=True)
    ]
    rows.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in columns])
    lines = (
        " | ".join(padded(cell, *column) for cell, column in zip(row, columns, strict=True))
        for row in rows
    )
    return "\n".join(f"| {line} |" for line in lines)
