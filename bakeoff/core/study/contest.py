"""The terms on which learners meet on one dataset: its splits, its metric, and how they train."""

from collections.abc import Callable, Sequence
from dataclasses import replace as changed
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError, joined
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.limits import MAX_CELLS
from bakeoff.core.fit.encoding import width_of
from bakeoff.core.fit.labels import labels_of
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import DataSummary
from bakeoff.core.results.options import Options, for_fitting, on_all_rows
from bakeoff.core.stats.criterion import Criterion, choose
from bakeoff.core.study.sources import Supplies, Supply
from bakeoff.core.study.splitters import Splitter
from bakeoff.core.study.summary import summarise

LOPSIDED = 0.8  # from this share of rows in one class, balanced accuracy ranks by default
CLASS_BALANCED = ("balanced_accuracy", "recall_macro")

Metric = str | Callable[..., Any]


class Contest(Struct):
    supply: Supply
    splitter: Splitter
    criterion: Criterion
    options: Options  # those that a fit reads, with nothing left at "auto"
    summary: DataSummary
    choice: dict[str, object]  # options that spell out what the audit chose

    def on_all_rows(self) -> "Contest":
        """The same terms with no row held out."""
        options = on_all_rows(self.splitter.options)
        return replace(self, splitter=Splitter(self.splitter.data, options))


def default_metric(supplies: Supplies) -> str:
    is_lopsided = supplies.any(
        lambda data: bool(np.bincount(data.y).max() >= LOPSIDED * len(data.y))
    )
    return "balanced_accuracy" if is_lopsided else "accuracy"


def audited(supply: Supply, options: Options) -> tuple[Dataset, DataSummary, dict[str, object]]:
    """The rows as they may be used, what a result says of them, and the audit's choice."""
    data, findings, choice = supply.data, list[str](), dict[str, object]()
    if (
        supply.own
        or data.groups is not None
        or options.groups
        or options.time
        or options.split != "auto"
    ):
        from bakeoff.core.study.audit import audit

        found = audit(data, options)
        data, findings, choice = found.data, found.findings, found.choice
    # Identifiers have done their work, and need not travel to workers.
    test = data.test and changed(data.test, aside={}, left_out={})
    data = changed(data, aside={}, left_out={}, test=test)
    summary = summarise(data, supply.own)
    summary.findings = findings
    return data, summary, choice


def contest_for(
    supply: Supply, options: Options, metric: Metric, custom: Any = None, *, to_keep: bool = False
) -> Contest:
    """`custom` is a caller's splitter. A model `to_keep` trains as a tested one would."""
    is_told = options.groups or options.time or supply.data.groups is not None
    by_hand = custom is not None and not is_told
    data, summary, choice = audited(
        supply, replace(options, split="random") if by_hand else options
    )
    splitter = Splitter(data, options, custom)
    sizes, positive = splitter.sizes, 1
    if len(sizes) == 2:
        positive = int(sizes.argmin()) if summary.imbalanced and options.positive is None else 1
        summary.positive = data.schema.classes[positive]
    criterion = choose(metric, labels_of(data.schema), positive)
    is_textbook = (
        options.order == "fixed"
        or options.trace
        or options.per_update
        or (options.train_only and not to_keep)
        or supply.draw is not None
    )
    by_default = criterion.name in CLASS_BALANCED and not is_textbook
    wanted = by_default if options.balance == "auto" else options.balance == "on"
    summary.balanced = wanted and bool(np.ptp(sizes[sizes > 0]))
    if summary.balanced and (options.trace or options.per_update):
        raise InputError("a trace follows the file's rows, so it cannot go with --balance on")
    fitting = replace(for_fitting(options), balance="on" if summary.balanced else "off")
    return Contest(supply, splitter, criterion, fitting, summary, choice)


def admitted(specs: Sequence[LearnerSpec], contest: Contest) -> list[LearnerSpec]:
    """Refuse, before any training, what this dataset rules out; or leave it out, with a note."""
    splitter, options = contest.splitter, contest.options
    rows, cells = (
        splitter.protocol.train_rows,
        splitter.protocol.train_rows * width_of(splitter.data),
    )
    if options.trace or options.per_update:
        flag = "--trace" if options.trace else "--per-update"
        if len(splitter.sizes) > 2:
            raise InputError(
                f"{flag} follows one boundary; choose two classes with --classes or --positive"
            )
        if splitter.data.texts:
            raise InputError(f"{flag} shows every weight, which is too many for a column of text")
    field, notes, slow = [], [], []
    for spec in specs:
        profile = spec.profile
        if profile.max_rows and rows > profile.max_rows:
            reason = f"{spec.label} takes at most {profile.max_rows:,} training rows, not {rows:,}"
            if not spec.optional:
                raise InputError(reason)
            notes.append(f"Left out: {reason}.")
        elif spec.optional and rows >= (profile.quadratic_from or rows + 1):
            slow.append(spec.label)
        elif spec.optional and profile.input == "dense" and cells > MAX_CELLS:
            notes.append(f"Left out: {spec.label} needs dense rows, and these would not fit.")
        else:
            field.append(spec)
    if slow:
        notes.append(
            f"Left out as too slow on {rows:,} training rows: {joined(slow)}. "
            "-l NAME runs one anyway."
        )
    contest.summary.notes += splitter.notes + notes
    return field
