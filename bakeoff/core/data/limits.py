"""Sizes beyond which a table is refused before it can take the machine's memory."""

from bakeoff.core.contract.errors import InputError

MAX_CELLS = 200_000_000
MAX_COLUMNS = 100_000
MAX_CLASSES = 1_000
MAX_BYTES = 2 * 2**30


def check_size(source: str, rows: int, columns: int, cure: str = "") -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{source}: {columns:,} columns exceed the limit of {MAX_COLUMNS:,}{cure}")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{source}: {rows:,} rows by {columns:,} columns exceed the limit of "
            f"{MAX_CELLS:,} cells{cure}"
        )
