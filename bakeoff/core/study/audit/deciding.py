"""Puts the signs together: what to drop, what must keep rows apart, and what to say."""

from dataclasses import dataclass, field, replace

import numpy as np

from bakeoff.core.contract.errors import InputError, joined
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.features import ALL_RARE
from bakeoff.core.results.options import Options
from bakeoff.core.study.audit.answers import find_answers
from bakeoff.core.study.audit.blocks import blocks_of
from bakeoff.core.study.audit.columns import as_groups, column_of, firsts
from bakeoff.core.study.audit.copies import find_copies, merged
from bakeoff.core.study.audit.given import screen_test
from bakeoff.core.study.audit.grouping import Subjects
from bakeoff.core.study.audit.neighbours import are_near_copies
from bakeoff.core.study.audit.signs import Signs
from bakeoff.core.study.audit.subjects import find_subjects, named_subjects, subjects_in
from bakeoff.core.study.audit.times import find_time, moments_in


@dataclass
class Audit:
    data: Dataset  # without the columns that leak, and with `split`, `groups` and `time`
    findings: list[str] = field(default_factory=list)
    choice: dict[str, object] = field(default_factory=dict)  # options that give the same splits


def audit(data: Dataset, options: Options) -> Audit:
    is_told = bool(data.groups_column or data.time_column) or data.groups is not None
    if is_told and options.split != "auto":
        raise InputError(f"--split {options.split} cannot go with --groups or --time; choose one")
    data, findings = _without_answers(data, options)
    if options.split == "random":
        return Audit(data, findings)
    by_hand = is_told or options.split == "blocks"
    data, signs = _as_told(data, options) if by_hand else _as_found(data, options)
    if not signs.time:
        signs.copies = find_copies(data, signs.subjects.groups if signs.subjects else None)
    apart = _kept_apart(data, signs, options)
    if data.test:
        apart, said = screen_test(apart, signs.subjects, by_hand=by_hand)
        return Audit(apart, findings + said)
    if options.train_only or apart.split == "random":
        return Audit(apart, findings)
    if options.test_size and not by_hand:
        return Audit(data, [*findings, signs.ignored()])
    return Audit(apart, [*findings, signs.heeded(by_hand=by_hand)], signs.choice())


def _without_answers(data: Dataset, options: Options) -> tuple[Dataset, list[str]]:
    if not (reasons := find_answers(data)):
        return data, []
    names = joined([f"'{name}' ({reason})" for name, reason in reasons.items()])
    if options.features or len(reasons) == len(data.schema.features):
        why = "--features says so" if options.features else "no other feature is left"
        return data, [f"The answer is among the features, as {why}: {names}."]
    them = "it" if len(reasons) == 1 else "them"
    return data.without(reasons), [f"Dropped {names}; --features keeps {them}."]


def _as_told(data: Dataset, options: Options) -> tuple[Dataset, Signs]:
    signs = Signs(time=data.time_column, in_blocks=options.split == "blocks")
    if data.groups_column:
        signs.subjects = subjects_in(data, data.groups_column)
    elif data.groups is not None:
        signs.subjects = Subjects(None, data.groups)
    return _without_subjects(data, signs.subjects, options), signs


def _as_found(data: Dataset, options: Options) -> tuple[Dataset, Signs]:
    subjects = find_subjects(data)
    data = _without_subjects(data, subjects, options)
    follows = not subjects and are_near_copies(data, np.arange(len(data.y)))
    time = find_time(data, in_file_order=follows, groups=subjects.groups if subjects else None)
    if time:
        data = _without(data, {time: "orders the rows in time"}, options)
    return data, Signs(subjects, time, in_blocks=follows and not time)


def _without_subjects(data: Dataset, subjects: Subjects | None, options: Options) -> Dataset:
    """Without the subjects' column, and without the ids of their visits and other parts."""
    if not subjects:
        return data
    groups = subjects.groups
    parts = [one for one in named_subjects(data) if (groups[firsts(one.groups)] == groups).all()]
    names = [one.column for one in (subjects, *parts) if one.column]
    return _without(data, dict.fromkeys(names, "names subjects"), options)


def _without(data: Dataset, reasons: dict[str, str], options: Options) -> Dataset:
    features = set() if options.features else {feature.name for feature in data.schema.features}
    # Their cells go aside, as they do when an option names them.
    aside = {name: column_of(data, name) for name in reasons if name in features}
    test = data.test and replace(
        data.test, aside=data.test.aside | {name: column_of(data.test, name) for name in aside}
    )
    kept = replace(data, aside=data.aside | aside, test=test)
    # One that pooling has dropped already gets the better reason.
    gone = [*aside, *(name for name in reasons if data.dropped.get(name) == ALL_RARE)]
    return kept.without({name: reasons[name] for name in gone}) if gone else data


def _kept_apart(data: Dataset, signs: Signs, options: Options) -> Dataset:
    groups, copies = signs.subjects.groups if signs.subjects else None, signs.copies
    if signs.time:
        time = moments_in(data, signs.time)
        if np.isnan(time).mean() > 0.5:
            raise InputError(
                f"--time needs dates or numbers, and most of '{signs.time}' is neither; "
                "write dates as 2024-03-31"
            )
        return replace(data, split="time", time=time, groups=groups)
    if signs.in_blocks:
        # A copy goes where its first occurrence does.
        first, place = np.unique(
            np.arange(len(data.y)) if copies is None else copies, return_inverse=True
        )
        return replace(data, split="blocks", groups=blocks_of(data, first, options)[place])
    if copies is not None:
        groups = as_groups(copies) if groups is None else merged(groups, copies)
    return data if groups is None else replace(data, split="groups", groups=groups)
