"""Parquet, through the optional pyarrow."""

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.in_memory import column_from
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Table
from bakeoff.core.data.unpacking import check_unpacked


def recognises(source: Source) -> bool:
    return source.read(4) == b"PAR1" and b"\0" in source.read()


def read(source: Source) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{source.name} is Parquet; to read it, pip install pyarrow") from None
    with source.refusing_damage("Parquet file"):
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.read()))
        about = file.metadata
        check_size(source.name, about.num_rows, about.num_columns)
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_unpacked(source.name, source.size, size)
        stored = file.read()
        # pandas stores its index as the last columns, unless it is a plain range.
        index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
        pairs = zip(stored.column_names, stored.columns, strict=True)
        ordered = sorted(pairs, key=lambda pair: pair[0] not in index)
        names = [name for name, _ in ordered]
        columns = [column_from(name, column.to_pandas()) for name, column in ordered]
    unused = {at: "pandas' index" for at, name in enumerate(names) if name in index}
    return Table(source.name, names, columns, "Parquet", unused=unused)
