"""Formats that other people write."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.running import ROOT, document, run

from bakeoff import Format, InputError
from bakeoff.core.data import limits
from bakeoff.core.data.reading import read_file
from bakeoff.core.results.options import Options
from bakeoff.plugins.formats import FORMATS

COLUMNS = {"size": [1.5, 2.5, 4.0], "kind": ["a", "b", "a"]}


def read_with(own, name, content=b"p,q\n1,a\n2,b\n"):
    Path(name).write_bytes(content)
    return read_file(name, lambda _: [own, *FORMATS], Options())


@pytest.mark.parametrize(
    ("returned", "names", "label"),
    [
        (COLUMNS, ["size", "kind"], None),
        (pd.DataFrame(COLUMNS), ["size", "kind"], None),
        ((np.c_[COLUMNS["size"]], COLUMNS["kind"]), ["x1", "label"], 1),
    ],
)
def test_what_a_read_function_may_return(returned, names, label):
    table = read_with(Format("mine", (".own",), lambda _: returned), "data.own")
    assert (table.names, table.label, table.reading) == (names, label, "mine")
    assert table.columns[0].tolist() == COLUMNS["size"]


@pytest.mark.parametrize("extensions", [(".own",), ".own", ["OWN"]])
def test_an_extension_is_enough_to_recognise_a_file(extensions):
    own = Format("mine", extensions, lambda _: COLUMNS)
    assert read_with(own, "data.Own.gz").reading == "mine"
    assert read_with(own, "data.csv").names == ["p", "q"]


def test_a_test_of_the_content_replaces_the_extension():
    own = Format(
        "mine",
        (".own",),
        lambda source: pd.read_csv(source.file, skiprows=1, sep="~"),
        lambda source: source.head[:1] == ["mine\n"],
    )
    assert read_with(own, "data.txt", b"mine\r\nu~v\r\n1~a\r\n").names == ["u", "v"]
    assert read_with(own, "data.own").names == ["p", "q"]
    assert read_with(own, "data.own", pd.DataFrame(COLUMNS).to_parquet()).reading == "Parquet"


def test_what_is_returned_is_checked(monkeypatch):
    with pytest.raises(InputError, match="must return a table"):
        read_with(Format("mine", ".own", lambda _: None), "data.own")
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="exceed the limit"):
        read_with(Format("mine", ".own", lambda _: COLUMNS), "data.own")


def test_the_example_package_reads_a_database_once_it_is_installed():
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    project = ROOT / "examples/bakeoff-sqlite"
    subprocess.run([*pip, "--no-build-isolation", "--target", "site", project], check=True)
    env = {"PYTHONPATH": os.pathsep.join([str(Path("site").resolve()), str(ROOT)])}
    with closing(sqlite3.connect("plants.db")) as database:
        pd.DataFrame(COLUMNS).to_sql("plants", database, index=False)
    (data,) = document("inspect plants.db --target kind", env=env)["datasets"]
    assert (data["features"], data["classes"]) == (["size"], {"a": 2, "b": 1})
    Path("plants.db").write_text("not a database")
    (line,) = run("inspect plants.db", status=2, env=env).stderr.splitlines()
    assert "not a database" in line
