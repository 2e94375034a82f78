"""Any table reads back the same from any format, and a damaged file is refused in one line."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from support.loading import any_fixture, load

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import limits

CLASSES = [["0", "1"], ["-1", "1", "10"], ["não", "sim"], ["it's 5%", 'a "b", c'], ["+", "-"]]


def in_memory(write):
    def written(frame):
        write(frame, file := io.BytesIO())
        return file.getvalue()

    return written


def arrays(frame, text):
    return {"X": frame.drop(columns="label").to_numpy(), "y": np.array(frame["label"], text)}


def arff(frame):
    def quoted(word):
        return "'" + word.replace("'", r"\'") + "'"

    *features, _ = frame
    head = "".join(f"@attribute {name} real\n" for name in features)
    head += f"@attribute label {{{','.join(map(quoted, frame['label'].unique()))}}}\n"
    rows = (
        ",".join([*(repr(number).replace("nan", "?") for number in numbers), quoted(label)])
        for *numbers, label in frame.to_numpy().tolist()
    )
    return f"@relation r\n{head}@data\n" + "\n".join(rows)


def orange(frame):
    names, rows = frame.to_csv(sep="\t", index=False, na_rep="?").split("\n", 1)
    count = frame.shape[1] - 1
    return "\n".join([names, "c\t" * count + "d", "\t" * count + "class", rows])


WRITERS = {
    "CSV": lambda frame: frame.to_csv(index=False),
    "European CSV": lambda frame: frame.to_csv(index=False, sep=";", decimal=","),
    "JSON": lambda frame: frame.to_json(orient="records"),
    "JSON Lines": lambda frame: frame.to_json(orient="records", lines=True),
    "ARFF": arff,
    "Orange": orange,
    "Parquet": lambda frame: frame.to_parquet(index=True),
    "xlsx": in_memory(lambda frame, file: frame.to_excel(file, index=False)),
    "Stata 114": in_memory(lambda frame, file: frame.to_stata(file, write_index=False)),
    "Stata 118": in_memory(lambda f, file: f.to_stata(file, write_index=False, version=118)),
    "MATLAB": in_memory(lambda f, file: savemat(file, arrays(f, object), do_compression=True)),
    "npz": in_memory(lambda frame, file: np.savez(file, **arrays(frame, str))),
}


def table(seed, rows=30, width=3, classes=("a", "b"), gaps=0.0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(rows, width)) * 10.0 ** rng.integers(-2, 6, width)).round(5)
    X[3:][rng.random(X[3:].shape) < gaps] = np.nan
    labels = [classes[i % len(classes)] for i in range(rows)]
    return pd.DataFrame(X, columns=[f"x{i + 1}" for i in range(width)]).assign(label=labels)


def written(kind, frame):
    content = WRITERS[kind](frame)
    return content.encode() if isinstance(content, str) else content


@pytest.mark.parametrize("kind", WRITERS)
@settings(any_fixture, max_examples=15)
@given(
    st.builds(
        table,
        st.integers(0, 999),
        st.integers(12, 40),
        st.integers(1, 4),
        st.sampled_from(CLASSES),
        st.sampled_from([0, 0.2]),
    ),
    st.booleans(),
)
def test_any_table_reads_back(kind, frame, is_packed):
    content = written(kind, frame)
    dataset = load(gzip.compress(content) if is_packed else content)
    np.testing.assert_array_equal(dataset.X, frame.drop(columns="label"))
    assert [feature.name for feature in dataset.schema.features] == list(frame)[:-1]
    assert [dataset.schema.classes[number] for number in dataset.y] == list(frame["label"])


@pytest.mark.parametrize("kind", WRITERS)
def test_a_damaged_file_is_read_or_refused_in_one_line(kind):
    content, rng = written(kind, table(0)), np.random.default_rng(0)
    refusals = []
    for at in rng.integers(8, len(content), 12).tolist():
        for damaged in content[:at], content[:at] + rng.bytes(4) + content[at + 4 :]:
            try:
                load(damaged)
            except InputError as error:
                refusals.append(str(error))
    assert refusals and not any("\n" in refusal for refusal in refusals)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_table_past_the_limit_is_refused(kind, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 80)
    with pytest.raises(InputError, match="exceed the limit"):
        load(written(kind, table(0)))
