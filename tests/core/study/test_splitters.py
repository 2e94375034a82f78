"""No group, block or moment is on both sides of a split."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit
from support.tables import dataset, noise

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.options import Options
from bakeoff.core.study.splitters import Splitter

ROWS = np.arange(120)
DATA = dataset(noise(120).assign(label=np.array(["a", "b", "c"])[ROWS % 3]))


def splitter(split, y=ROWS % 2, groups=None, time=None, **options):
    return Splitter(replace(DATA, y=y, split=split, groups=groups, time=time), Options(**options))


def every(made):
    return [split for repeat in range(made.repeats) for split in made.splits(made.data, repeat)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(0, 1000),
    st.integers(1, 60),
    st.sampled_from(["groups", "blocks", "time", "both"]),
    st.sampled_from([{}, {"cv": 2}, {"cv": 30, "repeats": 2}, {"test_size": 0.3, "repeats": 2}]),
)
def test_what_belongs_together_is_never_on_both_sides(seed, count, kind, options):
    rng = np.random.default_rng(seed)
    y, groups = rng.choice(3, 120, p=[0.8, 0.17, 0.03]), 2 * rng.integers(count, size=120)
    time = rng.integers(count, size=120) / 2 if kind in ("time", "both") else None
    try:
        made = splitter(
            kind.replace("both", "time"), y, None if kind == "time" else groups, time, **options
        )
    except InputError as error:
        assert count < 5 or kind == "both" or "test_size" in options, error
        return
    splits = every(made)
    assert [split.index for split in splits] == [*range(made.protocol.splits)]
    for split in splits:
        assert len(split.train) > 0 < len(split.test) == len(made.units(split))
        assert kind == "time" or not set(groups[split.train]) & set(groups[split.test])
        assert time is None or time[split.train].max() < time[split.test].min()
    if time is None and "test_size" not in options:
        tested = np.concatenate([split.test for split in splits])
        assert (np.bincount(tested, minlength=120) == made.repeats).all()


def test_groups_are_stratified_and_dealt_anew():
    made = splitter("groups", (ROWS < 20) * 1, ROWS // 4)
    splits = every(made)
    assert made.protocol.description == "5-fold cross-validation by group, 3 repeats"
    assert {(len(split.test), made.data.y[split.test].sum()) for split in splits} == {(24, 4)}
    assert len({split.digest for split in splits}) == 15
    assert (made.unit, made.units(splits[0]).tolist()) == ("group", [*splits[0].test // 4])


def test_few_groups_give_fewer_folds_and_no_repeats():
    made = splitter("groups", groups=ROWS // 40)
    assert (made.folds, made.repeats) == (3, 1)
    assert made.notes[0].startswith("3 folds, not 5")


def test_cv_may_leave_one_group_out():
    assert splitter("groups", (ROWS < 30) * 1, ROWS // 10, cv=12).protocol.splits == 12


def test_a_holdout_of_groups_has_every_class():
    made = splitter("groups", (ROWS < 8) * 1, ROWS // 4, test_size=0.25)
    assert np.bincount(made.data.y[made.first.test]).tolist() == [28, 4]


@pytest.mark.parametrize(
    ("split", "place"), [("groups", "group"), ("blocks", "stretch"), ("time", "period")]
)
def test_a_class_in_one_place_has_no_honest_score(split, place):
    apart = {"time": ROWS * 1.0} if split == "time" else {"groups": ROWS // 6}
    episode = (ROWS >= 60) & (ROWS < 66)
    with pytest.raises(InputError, match=f"no honest score.* class b lies within one {place}"):
        splitter(split, episode * 1, **apart)
    one_of_three = splitter(split, np.where(episode, 2, ROWS % 2), **apart)
    assert one_of_three.notes[0].startswith("The class c")
    assert splitter(split, episode * 1, **apart, train_only=True).protocol.train_rows == 120


def test_folds_of_blocks_are_consecutive_and_move_with_each_repeat():
    splits = every(splitter("blocks", groups=ROWS // 6))
    assert splits[1].test.tolist() == [*range(24, 48)]
    assert splits[6].test.tolist() == [*range(18, 42)]
    held = splitter("blocks", groups=ROWS // 6, test_size=0.25).first
    assert held.test.tolist() == [*range(90, 120)]


def test_time_is_split_as_scikit_learn_does():
    made = splitter("time", time=ROWS * 1.0)
    oracle = TimeSeriesSplit(test_size=16).split(ROWS)
    expected = [(train.tolist(), test.tolist()) for train, test in oracle]
    assert [(split.train.tolist(), split.test.tolist()) for split in every(made)] == expected
    units = np.concatenate([made.units(split) for split in every(made)])
    assert (made.unit, units.tolist()) == ("block", np.repeat(range(20), 4).tolist())


def test_a_holdout_in_time_is_the_latest_rows_every_time():
    made = splitter("time", time=-1.0 * ROWS, test_size=0.25, repeats=2)
    assert [split.test.tolist() for split in every(made)] == [[*range(30)]] * 2
    assert made.has_one_test_set


def test_periods_before_the_second_class_are_not_tested():
    made = splitter("time", (ROWS > 60) * (ROWS % 2), time=ROWS * 1.0)
    assert (made.folds, made.first.test[0]) == (3, 72)
    assert made.notes[0].startswith("3 folds, not 5")


def test_rows_without_a_time_are_on_neither_side():
    made = splitter("time", time=np.where(ROWS % 10, ROWS, np.nan))
    assert all((np.concatenate([split.train, split.test]) % 10).all() for split in every(made))
    assert made.notes == ["Left out 12 rows without a time."]


@pytest.mark.parametrize("split", ["groups", "blocks"])
def test_training_rows_can_be_split_again(split):
    outer = splitter(split, groups=ROWS // 6)
    inner = Splitter(outer.data.take(every(outer)[2].train), Options(cv=3))
    groups = inner.data.groups
    assert all(not set(groups[one.train]) & set(groups[one.test]) for one in every(inner))
