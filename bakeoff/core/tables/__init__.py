"""From a table of cells to a dataset: what the cells mean, and which columns to use."""

from bakeoff.core.tables.building import build_dataset
from bakeoff.core.tables.conforming import conform
from bakeoff.core.tables.in_memory import table_from
from bakeoff.core.tables.table import Table

__all__ = ["Table", "build_dataset", "conform", "table_from"]
