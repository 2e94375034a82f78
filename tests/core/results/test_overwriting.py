"""No output destroys a user's file, and no result gives a row away."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.running import BAKEOFF, document, refusal, run

import bakeoff
from bakeoff.core.results.overwriting import check_replaceable
from bakeoff.plugins.reports import gradebook

ROWS = "a,label\n" + "".join(f"{i % 7}.5,{i % 2}\n" for i in range(20))


@pytest.mark.parametrize("name", ["data.csv", "data.txt", "data.json"])
def test_a_file_of_anothers_is_replaced_only_by_force(name):
    Path(name).write_text(ROWS)
    for option in ("out", "save"):
        with pytest.raises(bakeoff.InputError, match="--force"):
            bakeoff.compare(**{option: name})
    assert Path(name).read_text() == ROWS
    bakeoff.compare(out=name, force=True)
    bakeoff.compare(out=name).save(name)
    assert "perceptron" in Path(name).read_text()


@pytest.mark.parametrize(
    "header",
    ["file,size,verdict,judge", "row,site,prediction,truth", "row,prediction,score,checked by"],
)
def test_a_table_that_only_resembles_ours_is_kept(header):
    Path("mine.csv").write_text(f"{header}\n1,2,3,4\n")
    with pytest.raises(bakeoff.InputError, match="--force"):
        check_replaceable(Path("mine.csv"), "predictions", force=False)


@pytest.mark.parametrize(
    "header",
    [
        "row,prediction,score",
        'row,id,prediction,score,p(no),"p(yes, surely)",p((other))',
        "file,verdict,dataset,epoch,row,expected,actual,compared,reason",
        ",".join(gradebook.HEADER),
    ],
)
def test_predictions_and_grades_are_known_again(header):
    Path("ours.csv").write_text(f"{header}\n")
    check_replaceable(Path("ours.csv"), "result", force=False)


def test_a_model_and_a_result_do_not_replace_each_other():
    for _ in range(2):
        bakeoff.compare(out="result.json", save="model.json")
    with pytest.raises(bakeoff.InputError, match="saved model"):
        bakeoff.compare(out="model.json")
    with pytest.raises(bakeoff.InputError, match="saved result"):
        bakeoff.compare(save="result.json")


def test_each_commands_table_is_known_again():
    for command in ("inspect iris", "train --recipe li-hang"):
        for _ in range(2):
            assert "Wrote" in run(f"{command} --out table.csv --out table.txt").stderr


def test_standard_input_is_an_input_even_by_force():
    Path("data.csv").write_text(ROWS)
    with open("data.csv") as source:
        command = [*BAKEOFF, "compare", "-", "--out", "data.csv", "--force"]
        done = subprocess.run(command, stdin=source, capture_output=True)
    assert b"is an input" in done.stderr and Path("data.csv").read_text() == ROWS
    assert "never" in refusal("compare --recipe " + str(recipe("force = true")))


def recipe(text):
    Path("r.toml").write_text(text)
    return "r.toml"


def test_a_result_holds_no_exact_value_and_no_order():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"pay": random.integers(100_000, 999_999, 90), "age": random.uniform(20, 70, 90)}
    )
    data = bakeoff.compare(frame, np.arange(90) % 2, epochs=1).document.datasets[0]
    assert not {*data.scatter.x, data.columns[0].minimum, data.columns[0].maximum} & set(
        frame["pay"]
    )
    assert data.scatter.x == sorted(data.scatter.x)
    assert data.scatter.x == pytest.approx(sorted(frame["pay"]), abs=900_000 / 256)


def test_the_home_folder_is_a_tilde_that_still_repeats_the_run(tmp_path):
    (tmp_path / "my data.csv").write_text(ROWS)
    home = {"HOME": str(tmp_path)}
    first = document(f"compare '{tmp_path}/my data.csv' --save {tmp_path}/m.json", env=home)
    assert str(tmp_path) not in str(first) + Path("m.json").read_text()
    again = document(" ".join(first["command"]).removeprefix("bakeoff "), env=home)
    assert again["verdicts"] == first["verdicts"]
