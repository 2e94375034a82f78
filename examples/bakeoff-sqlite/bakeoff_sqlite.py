"""An example plugin: a file format."""

import sqlite3
from contextlib import closing

import pandas as pd

from bakeoff import Format, InputError, hookimpl


def read(source):
    """The one table of a SQLite database, or the one that --sheet names."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(source.read())
        rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        tables = [name for (name,) in rows]
        chosen = [name for name in tables if source.options.sheet in (None, name)]
        if len(chosen) != 1:
            raise InputError(f"{source.name} has the tables {tables}; name one with --sheet")
        quoted = chosen[0].replace('"', '""')
        return pd.read_sql(f'SELECT * FROM "{quoted}"', database)


@hookimpl
def bakeoff_formats():
    return [Format("SQLite", (".sqlite", ".db"), read)]
