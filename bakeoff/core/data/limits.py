"""Sizes beyond which a table is refused before it can take the machine's memory."""

from bakeoff.core.contract.errors import InputError

MAX_CELLS = 200_000_000
MAX_COLUMNS = 100_000
MAX_NON_ZEROS = 100_000_000
MAX_SPARSE_COLUMNS = 2_000_000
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


def check_sparse_size(source: str, columns: int, non_zeros: int) -> None:
    for count, what, limit in (
        (columns, "columns", MAX_SPARSE_COLUMNS),
        (non_zeros, "values that are not 0", MAX_NON_ZEROS),
    ):
        if count > limit:
            raise InputError(f"{source}: {count:,} {what} exceed the limit of {limit:,}")
