"""Output row N is input row N, from the command and from Python."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.running import refusal, run

import bakeoff
from bakeoff.core.commands.predict import Predictions, predict
from bakeoff.core.commands.session import open_session
from bakeoff.plugins.reports.predictions import renderer


def incomes(labels=("no", "yes")):
    rng = np.random.default_rng(0)
    rich = np.arange(80) % 2
    income = rng.integers(900, 1500, 80) + 4000.5 * rich
    frame = pd.DataFrame({"age": rng.integers(20, 70, 80), "income": income})
    return frame.assign(label=np.array(labels)[rich])


def written(text, keep=(), out="answers.csv"):
    Path("new.csv").write_text(text, newline="")
    with open_session({"data": ["new.csv"]}) as session:
        return renderer(out)(predict(session, "m.model", keep))


def records(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_each_row_keeps_its_place():
    bakeoff.train(incomes(), learner="logistic").save("m.model")
    names = st.sampled_from(["007", "1.10", "NA", "a,b", 'say "so"', "two\nlines", "Total", "é"])
    row = st.none() | st.tuples(names, st.integers(20, 69), st.sampled_from([1000, 5000]))

    @settings(max_examples=60, deadline=None, derandomize=True, database=None)
    @given(st.lists(row, min_size=1, max_size=12).filter(any), st.sampled_from(",;\t"))
    def check(rows, separator):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator)
        writer.writerows([("name", "age", "income"), *(each or ("", "", "") for each in rows)])
        answers = records(written(text.getvalue(), ["name"]))
        assert [answer["row"] for answer in answers] == [str(n + 1) for n in range(len(rows))]
        for each, answer in zip(rows, answers, strict=True):
            assert answer["name"] == (each[0] if each else "")
            if each is None:
                assert answer["prediction"] == answer["score"] == answer["p(yes)"] == ""
            elif answer["prediction"] or each[0] != "Total":
                assert answer["prediction"] == ("yes" if each[2] > 3000 else "no")
                assert float(answer[f"p({answer['prediction']})"]) > 0.5

    check()


def test_kept_cells_and_classes_stay_text():
    bakeoff.train(incomes(["=1+1", "\x1b[2Jx"]), learner="logistic").save("m.model")
    text = "score,age,income\n=cmd(),20,1000\nplain,70,5000\n"
    first, second = records(written(text, ["score"]))
    assert list(first)[:4] == ["row", "score (input)", "prediction", "score"]
    assert (first["score (input)"], first["prediction"]) == ("'=cmd()", "'=1+1")
    assert second["prediction"] == "\x1b[2Jx" and "\x1b" not in written(text, ["score"], None)


def test_the_command():
    bakeoff.train(incomes(), learner="adaline").save("m.model")
    incomes().to_csv("new.csv", index=False)
    assert "p.csv" in refusal("predict m.model new.csv --out p.xlsx")
    assert not Path("p.xlsx").exists()
    answers = records(run("predict m.model new.csv --keep label,age").stdout)
    assert list(answers[0]) == ["row", "label", "age", "prediction", "score"]
    assert all(answer["label"] == answer["prediction"] for answer in answers)


@pytest.mark.filterwarnings("ignore:.*by place")
@pytest.mark.parametrize("labels", [("no", "yes"), (7, 3), (False, True)])
def test_python_gives_the_users_labels_for_any_kind_of_rows(labels):
    frame = incomes(labels)
    model, X = bakeoff.train(frame, learner="logistic"), frame.drop(columns="label")
    frame.to_csv("new.csv", index=False)
    for data in (
        frame,
        X[["income", "age"]],
        X.to_numpy(),
        csr_array(X),
        "new.csv",
        Path("new.csv"),
    ):
        assert model.predict(data).tolist() == frame["label"].tolist()
    likeliest = np.array(model.classes)[model.predict_proba(X).argmax(axis=1)]
    assert likeliest.tolist() == frame["label"].tolist()
    assert "logistic" in repr(model) and "age, income" in repr(model)


def test_python_says_what_it_cannot_do():
    incomes().to_csv("data.csv", index=False)
    model = bakeoff.train("data.csv", learner="pocket")
    with pytest.raises(bakeoff.InputError, match="pocket gives no probabilities"):
        model.predict_proba(incomes())
    with pytest.raises(bakeoff.InputError, match="is an input"):
        model.save("data.csv")
    Path("new.csv").write_text("age,income\n20,1000\n,\n70,5000\n")
    with pytest.warns(UserWarning, match="No prediction for 1 row"):
        assert model.predict("new.csv").tolist() == ["no", None, "yes"]


def test_a_kept_feature_of_a_large_file_keeps_its_spelling():
    bakeoff.train(incomes(), learner="adaline").save("m.model")
    spelt = [f"{1000 + row % 4000}.50" for row in range(3000)]
    text = "age,income,padding\n" + "".join(f"30,{each},{'x' * 400}\n" for each in spelt)
    assert [answer["income"] for answer in records(written(text, ["income"]))] == spelt


PRAISE, BLAME = "it was great, and so very fine", "this awful thing came late"


def review_model():
    texts = [f"{(BLAME, PRAISE)[row % 2]} w{row}" for row in range(60)]
    return bakeoff.train(pd.Series(texts, name="review"), ["bad", "good"] * 30, learner="adaline")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PRAISE}\n", "good"),
        (f"{BLAME}\n{BLAME}\n", "bad,bad"),
        (f"{PRAISE}\n\n{BLAME}\ngreat; fine\n", "good,,bad,good"),
        (f"Review\n{BLAME}\n\n{PRAISE}\n", "bad,,good"),
        (f'review\n"{PRAISE}\nreally"\n{BLAME}\n', "good,bad"),
        (f'order of arrival,review\n1,"{PRAISE}"\n2,{BLAME}\n', "good,bad"),
        (f'"id" "review" "x"\n1 "{PRAISE}" 5\n2 "{BLAME}" 6\n', "good,bad"),
        (f"{BLAME}\tgood\n", "bad"),
    ],
)
def test_a_model_of_text_takes_a_text_a_line(text, expected):
    review_model().save("m.model")
    assert ",".join(row["prediction"] for row in records(written(text))) == expected


def test_a_list_of_texts_is_one_column():
    with pytest.warns(UserWarning, match="by place"):
        assert review_model().predict([PRAISE, BLAME]).tolist() == ["good", "bad"]


def test_a_misnamed_column_of_text_is_refused():
    review_model().save("m.model")
    with pytest.raises(bakeoff.InputError, match="no column 'review'"):
        written(f"order no,the body\n1,{BLAME}\n2,{BLAME} again\n")


def test_a_score_is_written_without_rounding_noise():
    scores = [0.8799999999999999, 0.123456789, -1e305]
    answers = Predictions(("a", "b"), np.array([1, 1, 0]), np.array(scores), None, [])
    spelt = [row["score"] for row in records(renderer(None)(answers))]
    assert list(map(float, spelt)) == [0.88, *scores[1:]]
