"""Finds where a table starts among rows of cells: its titles, its header and its width."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.plugins.formats.header import Preview, best_header
from bakeoff.plugins.formats.rows import COMMENT, Row, is_word

SAMPLE_ROWS = 2_000
TOP_ROWS = 60


@dataclass
class Layout:
    width: int
    used_width: int  # without the empty cells that trailing separators leave
    numeric: set[int]  # columns that hold numbers
    first_line: int  # of the data
    header: Row | None = None
    header_stands_out: bool = False  # so a row that equals it cannot be data
    names: list[str] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)  # titles, units and the like
    label: int | None = None


def find_layout(source: Source, rows: list[Row]) -> Layout:
    sample = list(islice((row for row in rows if not row.is_decoration), SAMPLE_ROWS))
    layout = _layout_of(source, sample)
    if source.every_row and layout.header:
        header = next(row for row in [*sample, layout.header] if row.cells == layout.header.cells)
        layout.first_line = next((r.line for r in rows if r.line > header.line), layout.first_line)
        layout.skipped = [row for row in layout.skipped if row.line < layout.first_line]
    elif source.every_row:
        above = max((row.line for row in layout.skipped), default=0)
        empty = (r.line for r in rows if r.line > above and len(r.cells) > 1 and not r.filled)
        layout.first_line = min(next(empty, layout.first_line), layout.first_line)
    return layout


def _layout_of(source: Source, rows: list[Row]) -> Layout:
    if not rows:
        raise InputError(f"{source.name} is empty")
    width = _usual_width([row for row in rows if not COMMENT.match(row.cells[0])] or rows)
    check_size(source.name, 1, width)
    content = [row for row in rows if not row.is_comment(width)]
    if not any(len(row.cells) == width for row in content):
        raise InputError(f"{source.name} has only comments")
    preview = Preview(content, width, source.like)
    layout = Layout(width, preview.used[-1] + 1, preview.numeric, rows[-1].line + 1)
    layout.names = [""] * width

    if source.options.header is None and _is_counts_line(content[0], preview):
        layout.skipped, layout.label = [content[0]], width - 1
        layout.first_line = content[0].line + 1
        return layout
    header, first = _header_and_first_row(source, content[:TOP_ROWS], preview)
    if first:
        layout.first_line = first.line
    above = [row for row in rows if row.line < layout.first_line]
    if header is None and source.options.header is not False and above:
        header = _commented_header(above[-1], preview)
    if header:
        layout.header, layout.names = header, _names(source, header, preview)
        layout.header_stands_out = not preview.is_all_familiar(header)
    layout.skipped = [row for row in content if row.line < layout.first_line and row != header]
    if header is None and source.options.header is None and layout.skipped:
        _refuse_narrow_header(source, layout.skipped[-1], layout)
    return layout


def _usual_width(rows: list[Row]) -> int:
    # Lone cells are titles, however many there are; of equally common widths the later is data.
    widths = [len(row.cells) for row in reversed(rows)]
    tabular = [width for width in widths if width > 1]
    return Counter(tabular if len(tabular) * 3 > len(widths) else widths).most_common(1)[0][0]


def _header_and_first_row(
    source: Source, rows: list[Row], preview: Preview
) -> tuple[Row | None, Row | None]:
    wanted = source.options.header
    candidates: list[Row] = []
    first = None
    for row in rows:
        if _is_title(row, preview):
            is_data = bool(candidates) and not preview.in_numeric_columns(row)[0]
        elif wanted is not False and _may_be_header(row, preview, candidates, wanted):
            candidates.append(row)
            continue
        else:
            is_data = True
        if is_data and not (candidates and preview.is_units(row)):
            first = row
            break
    if first is None and len(rows) == TOP_ROWS:
        raise InputError(f"{source.name}: found no table in its first {TOP_ROWS} lines")
    known = [row for row in candidates if preview.repeats_training_names(row)]
    return best_header(known or candidates) if candidates else None, first


def _may_be_header(row: Row, preview: Preview, earlier: list[Row], wanted: bool | None) -> bool:
    if not earlier:
        return wanted or preview.is_header(row)
    # Below a header, only a row with words in place of all its numbers can be more header.
    if preview.has_familiar_word(row):
        return False
    words, numbers = preview.in_numeric_columns(row)
    is_clearer = words > numbers and len(set(row.filled)) > len(set(earlier[-1].filled))
    return (is_clearer or (words > 0 and not numbers)) and preview.is_header(row)


def _is_title(row: Row, preview: Preview) -> bool:
    """Whether a row at the top is a title or a 'key, value' line."""
    filled, width = row.filled, len(preview.columns)
    if width == 1 or preview.repeats_training_names(row) or preview.has_familiar_word(row):
        return False
    if filled[0].endswith(":") or filled[0].lower().startswith("sep="):
        return True
    words, numbers = preview.in_numeric_columns(row)
    if words == len(row.cells) == width - 1 and preview.starts_with_classes:
        return False
    if len(row.cells) != width and not preview.used[-1] <= len(row.cells) <= width + 1:
        return words > numbers or (is_word(filled[0]) and not numbers)
    if len(filled) == 1 and len(preview.usual) > 1:
        return is_word(filled[0]) or " " in filled[0]
    if len(filled) == 2 and len(preview.usual) > 2 and row.cells[preview.usual[0]] == filled[0]:
        return is_word(filled[0]) and (words > 0 or not preview.is_full(row))
    return not preview.is_full(row) and words > numbers


def _is_counts_line(row: Row, preview: Preview) -> bool:
    """scikit-learn's '150,4,setosa,versicolor,virginica': rows, features and class names."""
    width, cells = len(preview.columns), row.filled
    return (
        len(cells) > 3
        and cells[0].isdecimal()
        and cells[1] == str(width - 1)
        and all(map(is_word, cells[2:]))
        and len(preview.numeric) == width
    )


def _commented_header(row: Row, preview: Preview) -> Row | None:
    """'# x,y,label' just above the data, as numpy.savetxt writes it."""
    if not COMMENT.match(row.cells[0]):
        return None
    first = row.cells[0].lstrip("#%/ ")
    header = Row(row.line, [first, *row.cells[1:]] if first else row.cells[1:])
    fits = len(header.filled) == len(preview.used) and len(header.cells) <= len(preview.columns)
    return header if fits and preview.is_header(header) else None


def _refuse_narrow_header(source: Source, row: Row, layout: Layout) -> None:
    """Too few names for the cells below is what unquoted decimal commas look like."""
    if 2 < len(row.cells) < layout.width and all(map(is_word, row.cells)):
        raise source.error(
            layout.first_line,
            f"{layout.width} cells, but the header in line {row.line} has {len(row.cells)}; "
            "if that line is a title, pass --no-header",
        )


def _names(source: Source, header: Row, preview: Preview) -> list[str]:
    width, names = len(preview.columns), list(header.cells)
    if names[0].startswith("#") and names[0] != "#":
        names[0] = names[0].lstrip("# ")
    row_names = [row.cells[0] for row in preview.rows]
    is_distinct = len(set(row_names)) == len(row_names)
    if len(names) == preview.used[-1] and is_distinct and not re.search("[.,]", row_names[0]):
        names.insert(0, "")  # R's write.table does not name its row names
    elif len(names) == preview.used[-1] and preview.starts_with_classes:
        names.insert(0, "class")  # nor do some of UCI's files name the class
        source.notes.append(
            f"The header of {source.name} is one name short; named column 1 'class'."
        )
    if len(names) <= preview.used[-1] or any(names[width:]):
        raise source.error(
            preview.rows[0].line,
            f"{width} cells, but the header in line {header.line} has {len(names)}",
        )
    return (names + [""] * width)[:width]
