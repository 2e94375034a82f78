"""What the audit finds, what it leaves alone, and what it says."""

import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_circles
from support.tables import audited, dataset, frame, hours, log, noise, shuffled, subjects

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options
from bakeoff.core.study.audit import audit


def features(found):
    return [feature.name for feature in found.data.schema.features]


def same_groups(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def is_left_alone(table):
    found = audited(table)
    return (found.data.split, found.findings, found.choice) == ("random", [], {})


def assert_choice_repeats(table, found):
    again = audited(table, **found.choice)
    assert (again.data.split, features(again)) == (found.data.split, features(found))
    np.testing.assert_array_equal(again.data.groups, found.data.groups)
    np.testing.assert_array_equal(again.data.time, found.data.time)


def letters(n):
    return chr(97 + n % 26) + chr(97 + n // 26)


NAMINGS = {
    "patient_id": lambda n, _: f"P{n:03}",
    "subject": lambda n, _: n + 1,
    "CustomerNo": lambda n, _: 1000 + 7 * n,
    "herd": lambda n, _: f"farm {letters(n)}",
    "tag": lambda n, _: 5 * n,
    "recording": lambda n, i: f"S{n:02}_{i + 1}",
    "file": lambda n, i: f"data/s{n}/take-{i // 2}-{i % 2}.wav",
    "trial": lambda n, i: f"S{n}T{i}",
    "turbine": lambda n, _: f"WT{n}",
    "song": lambda n, i: f"{8 * n + i:04}_bird{n}",
    "scan": lambda n, i: f"IMG_{8 * n + i:04}_P{n}_left.png",
}


@pytest.mark.parametrize("name", NAMINGS)
def test_subjects_are_found_and_are_no_feature(name):
    table = shuffled(subjects(**{name: NAMINGS[name]}))
    found = audited(table)
    assert same_groups(found.data.groups, table.index // 8)
    assert name not in features(found)
    assert found.choice == {"groups": name}
    assert "names 60 subjects" in found.findings[0]
    assert_choice_repeats(table, found)


@pytest.mark.parametrize("name", ["patient_id", "subject", "recording", "turbine"])
def test_subjects_whose_label_changes(name):
    table = subjects(**{name: NAMINGS[name]}).assign(label=noise(480)["label"])
    assert same_groups(audited(table).data.groups, table.index // 8)


def test_subjects_numbered_class_by_class():
    table = subjects(tag=lambda n, _: n).assign(label=np.arange(480) // 240)
    assert audited(table).choice == {"groups": "tag"}


def test_the_patient_is_the_subject_and_not_the_visit_or_the_ward():
    table = subjects(
        visit_id=lambda n, i: 2 * n + i // 4, ward_id=lambda n, _: n % 12, patient=lambda n, _: n
    )
    found = audited(table)
    assert found.choice == {"groups": "patient"}
    assert features(found)[:2] == ["ward_id", "x0"]
    assert_choice_repeats(table, found)


def test_a_dropped_column_still_tells_whose_a_row_is():
    table = shuffled(subjects(patient_id=NAMINGS["patient_id"]))
    assert audited(table, drop=("patient_id",)).data.split == "groups"
    assert audited(table, features=("x0", "x1")).data.split == "groups"


def test_rows_without_a_subject_are_not_one_subject():
    found = audited(subjects(patient_id=lambda n, _: "NA" if n < 5 else f"P{n}"))
    assert found.data.groups.max() + 1 == 55 + 40
    assert "55 subjects" in found.findings[0]


def test_a_few_patients_are_not_the_label_under_other_names():
    assert audited(subjects(6, 40, patient=lambda n, _: n)).choice == {"groups": "patient"}


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("id", lambda i, _: f"CUST-{i:05}"),
        ("id", lambda i, _: f"{2000 + i % 20}-{i:04}"),
        ("id", lambda i, label: f"{'cat' if label else 'dog'}_{i}.jpg"),
        ("id", lambda i, label: f"{i}_{i % 30}_{'cat' if label else 'dog'}.jpg"),
        ("device", lambda i, _: ["phone", "tablet", "desktop"][i % 3]),
        ("patient", lambda i, _: i % 2),
        ("child_num", lambda i, _: max(i % 20 - 16, 0)),
        ("tariff", lambda i, _: f"T{i % 25}"),
        ("region_id", lambda i, _: i % 15),
        ("age", lambda i, label: 20 + i % 25 + 25 * label),
        ("town", lambda i, label: letters(2 * (i % 15) + (label ^ (i % 23 == 0)))),
    ],
)
def test_ordinary_columns_name_no_subjects(name, spell):
    table = noise(600)
    table.insert(0, name, [spell(i, label) for i, label in enumerate(table["label"])])
    assert is_left_alone(table)


def test_groups_means_the_stem_of_unique_names():
    table = noise(name=[f"S{i // 5}_{i % 5}" for i in range(300)])
    assert same_groups(audited(table, groups="name").data.groups, table.index // 5)


def test_groups_from_python():
    found = audit(replace(dataset(noise()), groups=np.arange(300) // 10), Options())
    assert (found.data.split, found.choice) == ("groups", {})
    assert found.findings[0].startswith("The rows are in 30 groups")


@pytest.mark.parametrize(
    "once",
    [noise(150), (noise(150, 16) > 0) * 1, (noise(150, 8) > 0) * 1, (noise(150, 3) * 30).round()],
    ids=["measured", "16 flags", "8 flags", "whole"],
)
@pytest.mark.parametrize("order", [shuffled, pd.DataFrame.sort_index, pd.DataFrame.copy])
def test_copies_stay_together(once, order):
    table = order(pd.concat([once] * 3))
    found = audited(table)
    assert found.data.split == "groups"
    assert same_groups(found.data.groups, [*table.drop(columns="label").itertuples(index=False)])


def test_copies_of_a_rare_class_count_though_they_are_few():
    table = noise(1000).assign(label=np.arange(1000) < 20)
    assert audited(shuffled(pd.concat([table, table[:20]]))).data.split == "groups"


def test_copies_of_a_message_are_copies():
    words = [f"we meet at gate {i} if the train is late" for i in range(100)]
    table = pd.DataFrame({"text": words + words[:30], "label": np.arange(130) % 2})
    assert audited(table).data.groups.max() == 99


def test_copies_in_sparse_rows():
    rng = np.random.default_rng(0)
    X = np.tile(rng.random((100, 500)) * (rng.random((100, 500)) < 0.03), (2, 1))
    data = dataset(frame(np.arange(1.0, 501) * rng.random((200, 500)), np.arange(200) % 2))
    assert same_groups(
        audit(replace(data, X=csr_array(X)), Options()).data.groups, [*range(100)] * 2
    )


def test_subjects_that_share_copies_become_one():
    table = subjects(patient_id=lambda n, _: n)
    again = table[:80].assign(patient_id=lambda rows: rows["patient_id"] + 100)
    both = pd.concat([table, again])
    found = audited(both)
    assert same_groups(found.data.groups, both.index // 8)
    assert_choice_repeats(both, found)


def discrete(rows, columns, values):
    rng = np.random.default_rng(0)
    return frame(rng.integers(values, size=(rows, columns)), rng.integers(2, size=rows))


def survey():
    rng = np.random.default_rng(0)
    view = rng.normal(size=(1500, 1))
    return frame((view + 0.5 * rng.normal(size=(1500, 12)) > 0) * 1, rng.integers(2, size=1500))


def grid(*sizes):
    X = np.array(list(itertools.product(*map(range, sizes)))) / 3
    return frame(X, np.sin(X.sum(axis=1)) > 0)


def collinear(rows):
    table = noise(rows, 6)
    return table.assign(**{f"x{j}": table["x0"] ** 3 + 0.02 * table[f"x{j}"] for j in range(1, 6)})


def by_kind():
    kind = np.repeat([2, 0, 1], 200)
    table = noise(600, kind=np.array(["ash", "elm", "oak"])[kind])
    return table.assign(**{f"x{j}": table[f"x{j}"] + 6 * kind for j in range(5)})


INDEPENDENT = {
    "a small space": lambda: discrete(2000, 3, 2),
    "a larger space": lambda: discrete(1000, 5, 4),
    "one-hot columns": lambda: pd.get_dummies(
        discrete(1000, 5, 4), columns=[f"x{j}" for j in range(5)], dtype=int
    ),
    "a derived column": lambda: discrete(1500, 2, 30).assign(x2=lambda t: 2020 - t["x0"]),
    "a survey": survey,
    "a common row": lambda: shuffled(pd.concat([noise(), *[noise()[:1] * 0] * 200])),
    "a few copies": lambda: shuffled(pd.concat([noise(1000), noise(1000)[:20]])),
    "sorted by class": lambda: noise().sort_values("label"),
    "sorted by one of two": lambda: noise(5000, 2).sort_values("x0"),
    "sorted by the only one": lambda: noise(500, 1).sort_values("x0"),
    "sorted by size": lambda: collinear(500).sort_values("x0", ascending=False),
    "sorted by size, long": lambda: collinear(20_000).sort_values(["label", "x0"]),
    "sorted by two": lambda: collinear(900).assign(k=np.arange(900) % 30).sort_values(["k", "x0"]),
    "sorted by kind": by_kind,
    "drawn circles": lambda: frame(*make_circles(400, shuffle=False, noise=0.05, random_state=0)),
    "a plane": lambda: grid(40, 40),
    "a cube": lambda: grid(25, 25, 25),
    "a long grid": lambda: grid(3, 500),
    "a truth table": lambda: grid(*[2] * 7).assign(label=lambda t: t["x2"] > 0),
    "a tiny table": lambda: noise(14).assign(x0=lambda t: t["label"]),
    "a date alone": lambda: noise(when=hours(300)),
    "a separating measurement": lambda: noise().assign(label=lambda t: t["x0"] > 0),
    "a trait of one class": lambda: noise().assign(
        label=np.arange(300) % 3, x0=np.arange(300) % 3 == 0
    ),
    "telling gaps": lambda: noise().assign(
        x0=lambda t: t["x0"].mask(t["label"] + t["x1"] / 2 > 0.5)
    ),
}


@pytest.mark.parametrize("name", INDEPENDENT)
def test_independent_rows_are_left_alone(name):
    assert is_left_alone(INDEPENDENT[name]())


@pytest.mark.parametrize(("rows", "columns"), [(4, 2), (12, 1), (45, 1), (60, 2), (40, 300)])
def test_noise_raises_no_alarm(rows, columns):
    for seed in range(15):
        table = (4 * noise(rows, columns, seed)).round(seed % 2).assign(label=np.arange(rows) % 2)
        assert is_left_alone(table)


@pytest.mark.parametrize("table", [subjects(), subjects(5000, 3), log(), log(300, 1)], ids=len)
def test_near_copies_without_a_date_are_tested_in_blocks(table):
    found = audited(table)
    assert found.choice == {"split": "blocks"}
    assert (np.diff(found.data.groups) >= 0).all()
    assert_choice_repeats(table, found)


def test_blocks_of_a_file_sorted_by_class_hold_every_class():
    data = audited(subjects().sort_values("label", kind="stable")).data
    assert data.split == "blocks"
    assert all(len(set(data.groups[data.y == label] // 4)) >= 4 for label in (0, 1))


def test_blocks_end_where_long_subjects_do():
    groups = audited(subjects(12, 40)).data.groups
    assert same_groups(groups, np.arange(480) // 40)


def test_a_copy_is_in_the_block_of_its_original():
    groups = audited(pd.concat([log(), log()])).data.groups
    assert groups[:1000].tolist() == groups[1000:].tolist() == sorted(groups[:1000])


@pytest.mark.parametrize(
    "written",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%d/%m/%Y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%d.%m.%Y %H:%M:%S",
        "%d %B %Y %H:%M",
        "%b %d, %Y %H:%M",
    ],
)
def test_a_shuffled_log_is_put_in_order(written):
    table = shuffled(log(when=hours(written=written)))
    found = audited(table)
    np.testing.assert_array_equal(found.data.time - found.data.time.min(), 7 * 3600 * table.index)
    assert found.choice == {"time": "when"}
    assert_choice_repeats(table, found)


@pytest.mark.parametrize(
    ("name", "step", "written"), [("month", "MS", "%Y-%m"), ("week", "7D", "%G-W%V")]
)
def test_the_year_of_a_month_or_week_is_no_subject(name, step, written):
    table = log(**{name: pd.date_range("1930-01-01", periods=1000, freq=step).strftime(written)})
    assert audited(table).choice == {"time": name}


def test_day_first_dates_that_could_be_month_first():
    days = [f"{day:02}/{month:02}/2024" for month in (3, 4) for day in range(1, 13)]
    assert (np.diff(audited(noise(24, when=days), time="when").data.time) > 0).all()


def test_a_date_and_a_time_in_two_columns():
    table = shuffled(log(clock=hours(written="%H:%M"), day=hours(written="%d/%m/%Y")))
    found = audited(table)
    np.testing.assert_array_equal(np.argsort(found.data.time), np.argsort(table.index))
    assert_choice_repeats(table, found)


@pytest.mark.parametrize(
    "times",
    [
        {"timestamp": 1.7e9 + 60 * np.arange(1000)},
        {"created_at": 1.7e9 + 60 * np.arange(1000)},
        {"log_time": 0.5 * np.arange(1000)},
        {"Year": 1970 + np.arange(1000) // 25},
    ],
)
def test_numbers_that_are_times(times):
    table = log(**times)
    found = audited(table)
    assert found.choice == {"time": next(iter(times))}
    assert features(found)[0] == "x0"
    assert_choice_repeats(table, found)


@pytest.mark.parametrize(
    "column", [{"time": np.arange(1000) % 50 / 2}, {"joined": shuffled(pd.Series(hours())).values}]
)
def test_a_time_that_does_not_order_the_rows_is_passed_over(column):
    assert audited(log(**column)).choice == {"split": "blocks"}


def test_subjects_that_drift_together_are_kept_apart_in_time_too():
    table = log(when=hours(), device_id=np.arange(1000) % 10)
    found = audited(table)
    assert found.choice == {"groups": "device_id", "time": "when"}
    assert_choice_repeats(table, found)
    visits = subjects(patient=lambda n, _: n).assign(when=hours(480))
    assert audited(visits).choice == {"groups": "patient"}


def test_a_time_must_be_readable():
    with pytest.raises(InputError, match="--time needs dates or numbers"):
        audited(noise(when=["soon", "later", "never"] * 100), time="when")


def leaky():
    table = noise()
    left = table["label"] == 1
    return table.assign(
        code=7 - 3 * table["label"],
        outcome=np.where(left, np.where(table["x0"] > 0, "moved", "died"), "stayed"),
        refund=table["x1"].where(left & (table.index % 50 > 0)),
    )


def test_answers_are_dropped_with_their_reasons():
    found = audited(leaky())
    assert found.data.dropped == {
        "code": "the label under other names",
        "outcome": "the label under other names",
        "refund": "its gaps are the label",
    }
    assert "--features keeps them" in found.findings[0]
    assert audited(leaky(), train_only=True).data.dropped == found.data.dropped


def test_the_gaps_of_a_text_may_be_the_answer():
    table = noise(why=[f"we left after {i} weeks as it was too dear" for i in range(300)])
    table["why"] = table["why"].where(table["label"] == 1)
    assert audited(table).data.dropped == {"why": "its gaps are the label"}


def test_an_answer_stays_if_asked_for_or_alone():
    assert features(audited(leaky(), features=("code", "x0"))) == ["code", "x0"]
    assert "no other feature" in audited(leaky()[["code", "label"]]).findings[0]


def with_test(train, test, **options):
    data, chosen = dataset(train, **options), Options(**options)
    data.test = conform(table_from("test", test), data.schema, chosen, labelled=True)
    return audit(data, chosen)


def test_test_rows_that_copy_training_rows_are_left_out():
    rows = noise(400)
    found = with_test(rows[:300], rows[297:])
    np.testing.assert_array_equal(found.data.test.X, rows[300:].drop(columns="label"))
    assert "3 of 103 test rows" in found.findings[0]
    assert len(with_test(rows[:300], rows, split="random").data.test.y) == 400
    with pytest.raises(InputError, match="--train-only"):
        with_test(rows, rows[:50])


@pytest.mark.parametrize("rows", [discrete(600, 3, 2), discrete(600, 5, 4), survey()[:600]])
def test_test_rows_equal_by_chance_are_scored(rows):
    assert len(with_test(rows[:400], rows[400:]).data.test.y) == 200


def test_a_truth_table_may_be_its_own_test():
    assert len(with_test(grid(2, 2, 2) * 9, grid(2, 2, 2) * 9).data.test.y) == 8


def test_test_rows_of_known_subjects():
    rows = subjects(patient_id=lambda n, _: n)
    found = with_test(rows[:404], rows[404:])
    assert "In 4 of 76 test rows" in found.findings[0]
    assert same_groups(found.data.test.groups, rows.index[404:] // 8)
    assert len(with_test(rows[:404], rows[404:], groups="patient_id").data.test.y) == 72


def test_test_size_keeps_its_rows_and_says_so():
    table = subjects(patient_id=lambda n, _: n)
    found = audited(table, test_size=0.2)
    assert (found.data.split, found.data.groups, found.choice) == ("random", None, {})
    assert found.findings[0].endswith("add --groups patient_id.")
    assert audited(table, test_size=0.2, groups="patient_id").data.split == "groups"


def test_split_random_undoes_it():
    table = subjects(patient_id=lambda n, _: n)
    assert "--split random undoes this" in audited(table).findings[0]
    found = audited(table, split="random")
    assert (found.data.split, features(found)[0]) == ("random", "patient_id")
    with pytest.raises(InputError, match="choose one"):
        audited(table, split="random", groups="patient_id")


def test_the_audit_imports_nothing_slow(tmp_path):
    path = tmp_path / "log.csv"
    shuffled(log(when=hours(written="%d/%m/%Y %H:%M"))).to_csv(path, index=False)
    code = f"""
import sys, bakeoff
print(bakeoff.compare({str(path)!r}, epochs=1).document.datasets[0].findings)
print({{"pandas", "scipy", "sklearn"}} & set(sys.modules))
"""
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "near copies" in said.stdout
    assert said.stdout.endswith("set()\n")
