"""Columns of many words: pooled categories, sentences, and what must not be saved."""

import msgspec
import numpy as np
import pytest

from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.dataset import POOL
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options

N = 600
WORDS = ["".join(chr(97 + int(digit)) for digit in f"{n:04}") for n in range(N)]
SURNAMES = ["Smith"] * 40 + ["Jones"] * 20 + [None] * 3 + [f"Mc{w}" for w in WORDS[:179]] * 3
SENTENCES = [f"Please call {word} about it" for word in WORDS]


def table(cells, name="v"):
    rows = np.arange(len(cells))
    return table_from("t", {name: cells, "size": rows % 7 + 0.5}, rows % 2)


def build(cells, name="v", **settings):
    return build_dataset(table(cells, name), Options(**settings))


def saved(data):
    return msgspec.json.encode((data.schema, data.dropped, data.notes)).decode()


def test_rare_values_of_many_are_pooled_and_never_saved():
    data = build([*SURNAMES[:-1], SURNAMES[-1].upper()])
    assert data.schema.features[0].categories == ("Jones", "Smith", POOL)
    np.testing.assert_array_equal(data.X[[0, 40, 60, 63], 0], [1, 0, np.nan, 2])
    assert "mc" not in saved(data).lower() and "179 rare values" in data.notes[0]
    assert data.aside["v"].spellings[data.aside["v"].codes[63]] == SURNAMES[63]
    new = conform(table(["smith", "Mcaaaa", "Novak"]), data.schema, Options(), labelled=True)
    assert new.X[:, 0].tolist() == [1, 2, 2] and new.notes == []


def test_only_rare_values_leave_nothing_unless_the_user_insists():
    data = build(WORDS[:200] * 3)
    assert data.dropped == {"v": "rare values"} and "v" in data.aside
    assert len(build(WORDS[:200] * 3, categorical=("v",)).schema.features[0].categories) == 200


def test_thirty_towns_are_kept_whole():
    towns = WORDS[:30] + WORDS[:5] * 20
    assert build(towns).schema.features[0].categories == tuple(WORDS[:30])


@pytest.mark.parametrize("settings", [{}, {"features": ("v",)}])
@pytest.mark.parametrize(
    "cells",
    [["ann@corp.example", "bob@corp.example"], ["post", "phone", "fax", "ann@corp.example"]],
)
def test_no_email_address_is_saved(cells, settings):
    assert "corp.example" not in saved(build(cells * 30, **settings))


def test_nor_is_one_in_a_test_file():
    schema = build(["post", "phone"] * 30).schema
    data = conform(table(["post", "ann@corp.example"]), schema, Options(), labelled=True)
    assert data.notes == ["'v' has categories not seen in training: 1 value."]


def test_sentences_are_a_text_feature():
    data = build([*SENTENCES[:50], SENTENCES[0] + " ", None, "NA"])
    assert data.schema.features[0].text and "call" not in saved(data)
    assert data.texts[0].tolist() == SENTENCES[:50]
    np.testing.assert_array_equal(data.X[49:, 0], [49, 0, np.nan, np.nan])
    new = conform(table(["a new one", None, "42"]), data.schema, Options(), labelled=False)
    assert new.frame()["v"].tolist() == ["a new one", "", "42"]


def test_texts_follow_the_features_and_rows_in_use():
    columns = {"size": np.arange(N) % 7, "v": SENTENCES, "label": list("abc") * (N // 3)}
    data = build_dataset(table_from("t", columns), Options(classes=("a", "c")))
    less = data.without({"size": "a leak"}).take(np.array([1, 2]))
    assert len(data.texts[1]) == 400 and less.frame()["v"].tolist() == SENTENCES[2:4]


def test_repeated_sentences_are_text_and_no_rival_to_the_label():
    columns = {"tone": ["a", "b"] * 300, "said": SENTENCES[:200] * 3}
    assert build_dataset(table_from("t", columns), Options()).schema.features[0].text


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("who", "Van {W}, Mrs. John Bradley (Anna {W})"),
        ("where", "12{n} {W} Road Apt. 4, North {W}, CA 90{n}"),
        ("where", "{n} {w} road, little {w}"),
        ("patient_name", "anna maria de {w}"),
        ("part", "AB {n} XL {W}"),
    ],
)
def test_names_addresses_and_codes_are_dropped_unless_chosen(name, pattern):
    cells = [pattern.format(n=n, w=word, W=word.title()) for n, word in enumerate(WORDS)]
    assert build(cells, name).dropped == {name: "free text"}
    assert build(cells, name, features=(name,)).schema.features[0].text
