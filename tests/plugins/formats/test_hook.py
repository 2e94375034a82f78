"""Formats that other people write."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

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
