"""What a dataset keeps beside its features, and the views that it gives of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import cells
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options

N = 30
COLUMNS = {
    "id": [f"S{n}_a" for n in range(N)],
    "label": list("abc") * 10,
    "size": np.arange(N) % 7 + 0.5,
    "bias": np.ones(N),
    "Ward": ["east", "west", None, "west", "east"] * 6,
    "day": np.arange(N) // 4,
}


def build(columns=COLUMNS, **settings):
    return build_dataset(table_from("t", columns), Options(**settings))


def names(data):
    return [feature.name for feature in data.schema.features]


def written(texts):
    return [texts.spellings[code] for code in texts.codes]


def test_dropped_cells_are_kept_aside_for_the_rows_in_use():
    data = build(classes=("a", "c"), drop=("day",))
    assert (list(data.aside), list(data.left_out)) == (["id"], ["day"])
    assert written(data.aside["id"]) == [f"S{n}_a" for n in range(N) if n % 3 != 1]


def test_groups_and_time_are_no_features_unless_named_so():
    data = build(groups="ward", time="6")
    assert (data.groups_column, data.time_column, names(data)) == ("Ward", "day", ["size"])
    assert data.aside["day"].tolist() == COLUMNS["day"].tolist()
    both = build(groups="ward", features=("ward",))
    assert names(both) == ["Ward"] and written(both.aside["Ward"])[:3] == ["east", "west", ""]
    with pytest.raises(InputError, match=r"'label' is the label.*--groups"):
        build(groups="label", target="label")


def test_the_schema_and_the_test_rows_follow_a_dropped_feature():
    data = build()
    less = replace(data, test=data.take(np.arange(3))).without({"Ward": "a leak"})
    assert names(less) == names(less.test) == ["size", "day"] and less.dropped["Ward"] == "a leak"
    assert less.test.X.tolist() == [[0.5, 0], [1.5, 0], [2.5, 0]] and less.X.flags.c_contiguous
    assert less.fingerprint != data.fingerprint
    with pytest.raises(InputError, match=r"no feature is left.*'day' \(so\)"):
        less.without({"size": "so", "day": "so"})


def test_a_frame_has_the_users_names_words_and_places():
    data = build().take(np.arange(3))
    frame = data.frame()
    assert list(frame) == ["size", "Ward", "day"]
    assert frame["Ward"].fillna("gap").tolist() == ["east", "west", "gap"]
    placed = data.frame(keep_places=True)
    assert placed.iloc[1].tolist() == [0, 1.5, 0, "west", 0]


def test_sparse_rows_and_texts_count_in_the_digest():
    data = build(features=("size", "day"))
    thin = replace(data, X=sparse.csr_array(data.X))
    assert thin.take(np.array([4])).without({"size": ""}).X.toarray().tolist() == [[1]]
    assert thin.digest != replace(thin, X=thin.X * 2).digest
    assert len({replace(data, texts={0: np.array([t], object)}).digest for t in "ab"}) == 2


def test_the_spellings_of_a_dropped_column_are_never_compared(monkeypatch):
    compared = []
    monkeypatch.setattr(cells, "usual_spellings", lambda counts: compared.append(len(counts)) or {})
    rows = np.arange(3_000)
    data = build({"code": [f"u{n}" for n in rows], "size": rows % 7, "label": ["a", "b"] * 1_500})
    assert data.dropped == {"code": "identifier"} and compared == [2]


def test_a_column_that_the_source_disowns_is_used_only_when_named():
    table = table_from(
        "t", {"size": COLUMNS["size"], "tint": COLUMNS["label"], "fold": [0, 1] * 15}
    )
    table.unused = {2: "an index"}
    data = build_dataset(table, Options())
    assert (data.schema.target, data.dropped) == ("tint", {"fold": "an index"})
    assert list(data.aside) == ["fold"]
    assert names(build_dataset(table, Options(features=("fold",)))) == ["fold"]


def test_rows_remember_their_place_in_the_source():
    some = np.array([1, 2])
    assert build().rows is None and build().take(some).rows.tolist() == [1, 2]
    assert build(classes=("a", "c")).without({"day": ""}).take(some).rows.tolist() == [2, 3]


def test_a_frames_named_index_is_set_aside_for_the_audit():
    frame = pd.DataFrame({"patient": [7, 7, 8, 9], "size": [1.5, 2.5, 3.5, 4.5]})
    data = build_dataset(table_from("t", frame.set_index("patient"), [0, 1, None, 0]), Options())
    assert [feature.name for feature in data.schema.features] == ["size"]
    assert data.left_out["patient"].tolist() == [7, 7, 9]
