"""Excel and OpenDocument workbooks."""

import io
from typing import Any

from bakeoff.core.contract.errors import InputError, listed, unknown
from bakeoff.core.data.in_memory import cell_text
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.spellings import Lookup
from bakeoff.core.data.table import Table
from bakeoff.core.data.unpacking import check_unpacked
from bakeoff.plugins.formats.grid import Grid
from bakeoff.plugins.formats.rows import Row

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    return source.read(4) in (ZIP, OLE)


def read(source: Source) -> Table:
    import zipfile

    from python_calamine import CalamineError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        if source.read(4) == ZIP:
            members = zipfile.ZipFile(source.file).infolist()
            check_unpacked(source.name, source.size, sum(m.file_size for m in members))
        book = load_workbook(io.BytesIO(source.read()))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if source.options.sheet is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        else:
            names = [_named_sheet(source.options.sheet, [sheet.name for sheet in sheets])]
        contents = {
            name: _rows(source, book.get_sheet_by_name(name, load_merged_cells=False))
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name} is not a readable workbook ({error}); if it is an archive, unpack it"
        ) from None
    sizes = {name: sum(len(row.filled) for row in rows) for name, rows in contents.items()}
    if not any(sizes.values()):
        raise InputError(f"{source.name} has no cells in {listed(map(repr, names)) or 'any sheet'}")
    fullest = max(sizes, key=sizes.__getitem__)
    rows = contents[fullest]
    table = Grid(source, rows, "row").table_of(rows, f"sheet '{fullest}'")
    if others := [f"'{name}'" for name, size in sizes.items() if size and name != fullest]:
        table.notes.append(f"Read the fullest sheet, '{fullest}'; --sheet picks {listed(others)}.")
    return table


def _named_sheet(wanted: str, names: list[str]) -> str:
    if (position := Lookup(names).find(wanted)) is not None:
        return names[position]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise unknown("sheet", wanted, names)


def _rows(source: Source, sheet: Any) -> list[Row]:
    if sheet.start is None:
        return []
    check_size(source.name, sheet.height, sheet.width)
    return [
        Row(number, [cell_text(cell) for cell in cells])
        for number, cells in enumerate(
            sheet.to_python(preserve_errors=True), start=sheet.start[0] + 1
        )
    ]
