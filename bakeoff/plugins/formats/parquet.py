"""Parquet, through the optional pyarrow."""

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.in_memory import column_from
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Table


def recognises(source: Source) -> bool:
    return source.read(4) == b"PAR1" and b"\0" in source.read()


def read(source: Source) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{source.name} is Parquet; to read it, pip install pyarrow") from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.read()))
        check_size(source.name, file.metadata.num_rows, file.metadata.num_columns)
        stored = file.read()
    except (pyarrow.ArrowException, OSError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{source.name} is a damaged Parquet file: {cause}") from None
    names = stored.column_names
    columns = [
        column_from(name, column.to_pandas())
        for name, column in zip(names, stored.columns, strict=True)
    ]
    return Table(source.name, names, columns, "Parquet")
