"""Excel and OpenDocument workbooks."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError, listed, unknown
from bakeoff.core.data.in_memory import cell_text
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.numerals import evident_mark, spell_number
from bakeoff.core.data.source import Source
from bakeoff.core.data.spellings import MISSING_WORDS, Lookup
from bakeoff.core.data.table import Table, Texts
from bakeoff.core.data.unpacking import ZIP, zip_members
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.layout import Layout
from bakeoff.plugins.formats.rows import Row

OLE = b"\xd0\xcf\x11\xe0"
OPEN_DOCUMENT = "content.xml"
FEW_NUMBERS = 10


@dataclass
class Sheet:
    rows: list[Row]
    merged: list[tuple[list[Row], slice]]  # the rows and the columns of each merged cell
    errors: set[str]  # such as #DIV/0!


def recognises(source: Source) -> bool:
    return source.read(4) in (ZIP, OLE)


def read(source: Source) -> Table:
    sheets = _sheets(source)
    sizes = {name: sum(len(row.filled) for row in sheet.rows) for name, sheet in sheets.items()}
    if not any(sizes.values()):
        raise InputError(f"{source.name} has no cells in {listed(map(repr, sizes)) or 'any sheet'}")
    fullest = max(sizes, key=sizes.__getitem__)
    sheet = sheets[fullest]
    grid = Grid(source, sheet.rows, "row")
    for rows, columns in sheet.merged:
        _fill_merged(rows, columns, grid.layout)
    table = grid.table_of(sheet.rows, f"sheet '{fullest}'")
    if errors := sheet.errors - {*MISSING_WORDS, *source.options.missing}:
        _clear_errors(table, errors, grid.layout.numeric)
    if others := [f"'{name}'" for name, size in sizes.items() if size and name != fullest]:
        table.notes.append(f"Read the fullest sheet, '{fullest}'; --sheet picks {listed(others)}.")
    return table


def _sheets(source: Source) -> dict[str, Sheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    with source.refusing_damage("workbook"):
        members = zip_members(source.file, source.name) if source.read(4) == ZIP else []
        if members and not {"[Content_Types].xml", OPEN_DOCUMENT} & set(members):
            raise InputError(f"{source.name} is an archive of {listed(members)}; unpack it")
        has_merged = OPEN_DOCUMENT not in members  # calamine cannot give that format's
        book = load_workbook(io.BytesIO(source.read()))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if source.options.sheet is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        else:
            names = [_named_sheet(source.options.sheet, [sheet.name for sheet in sheets])]
        stored = (book.get_sheet_by_name(name, load_merged_cells=has_merged) for name in names)
        return {sheet.name: _sheet(source, sheet, has_merged) for sheet in stored}


def _named_sheet(wanted: str, names: list[str]) -> str:
    if (position := Lookup(names).find(wanted)) is not None:
        return names[position]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise unknown("sheet", wanted, names)


def _sheet(source: Source, stored: Any, has_merged: bool) -> Sheet:
    from python_calamine import CellError

    sheet = Sheet([], [], set())
    if stored.start is None:
        return sheet
    check_size(source.name, stored.height, stored.width)
    values = stored.to_python(preserve_errors=True)
    # Real numbers are spelt with the mark of the numbers that were typed as text.
    typed = (cell.strip() for cells in values for cell in cells if isinstance(cell, str))
    mark = source.options.decimal or evident_mark(typed) or "."
    top, left = stored.start
    for number, cells in enumerate(values, start=top + 1):
        texts = [spell_number(c, mark) if isinstance(c, float) else cell_text(c) for c in cells]
        sheet.rows.append(Row(number, texts))
        sheet.errors.update(str(cell) for cell in cells if isinstance(cell, CellError))
    for (first_row, first), (last_row, last) in stored.merged_cell_ranges if has_merged else ():
        if 0 <= first_row - top < len(sheet.rows) and 0 <= first - left < stored.width:
            rows = sheet.rows[first_row - top : last_row - top + 1]
            sheet.merged.append((rows, slice(first - left, last - left + 1)))
    return sheet


def _fill_merged(rows: list[Row], columns: slice, layout: Layout) -> None:
    """A merged cell's value, which is kept in its first corner, stands for all of its cells."""
    value = rows[0].cells[columns.start]
    if rows[0].line < layout.first_line:
        if layout.header in rows:
            layout.names[columns.start] = value
    elif len(rows[0].filled) > 1:  # or it is a remark across the table
        for row in rows:
            row.cells[columns] = [value] * len(row.cells[columns])


def _clear_errors(table: Table, errors: set[str], numeric: set[int]) -> None:
    """An error must not pass for a category. In a measurement it is refused as any word is."""
    for at, column in enumerate(table.columns):
        if not isinstance(column, Texts) or (at in numeric and len(column.spellings) > FEW_NUMBERS):
            continue
        if codes := [code for code, cell in enumerate(column.spellings) if cell in errors]:
            where = table.place(np.flatnonzero(np.isin(column.codes, codes)))
            found = listed(column.spellings[code] for code in codes)
            table.notes.append(f"Read {found} in '{table.names[at]}' as missing: {where}.")
            for code in codes:
                column.spellings[code] = ""
