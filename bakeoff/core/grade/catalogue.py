"""The conventions that are right and the slips that are not, each with its words."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec.structs import asdict, replace

from bakeoff.core.grade.rules import UNTIL_SETTLED, Rule
from bakeoff.core.registry.spec import LearnerSpec

Convention: TypeAlias = Literal[
    "start",
    "labels",
    "tie",
    "factor",
    "sign-rule",
    "bias-column",
    "threshold",
    "mean",
    "rate",
    "limit",
    "order",
    "pocket",
]

STEPPED, ALL = ("perceptron", "pocket"), ("perceptron", "pocket", "adaline")
SIGN_RULE: dict[str, Any] = {"tie": "mistake", "factor": 0.5}

# A field of a Rule -> its right values -> what each is, where the reference has another.
WORDS: dict[str, tuple[Convention, dict[Any, str]]] = {
    "tie": (
        "tie",
        {
            "positive": "the tie: a score of 0 predicts +1",
            "negative": "the tie: a score of 0 predicts the negative class, as > does",
            "mistake": "the tie: a score of 0 is a mistake for either label",
            "zero": "the tie: a score of 0 predicts 0, as np.sign does",
        },
    ),
    "mean": (
        "mean",
        {
            True: "it takes the mean of the rows' updates for their sum",
            False: "it takes the sum of the rows' updates for their mean",
        },
    ),
    "unit": (
        "limit",
        {
            "epochs": "",
            "updates": "its limit counts updates, not epochs",
            "visits": "its limit counts rows visited, not epochs",
            "first": "it always corrects the first row that is wrong",
            "last": "it always corrects the last row that is wrong",
        },
    ),
    "each_update": (
        "pocket",
        {
            True: "it checks the pocket after every update",
            False: "it checks the pocket after every epoch",
        },
    ),
    "newest": ("pocket", {False: "", True: "of equally good weights, the pocket keeps the later"}),
    "empty": ("pocket", {False: "", True: "the pocket starts empty, not with the first weights"}),
    "counts_by_tie": ("pocket", {False: "", True: "the pocket counts errors by its own tie at 0"}),
}


class Slip(NamedTuple):
    kinds: tuple[str, ...]
    changes: Mapping[str, Any]  # to a Rule
    words: str


def _slip(name: str, words: str, kinds: tuple[str, ...] = ALL) -> Slip:
    return Slip(kinds, {"slip": name}, words)


_ASSIGNED = "The bias is assigned, not added to: b = step should be b += step."
_WEIGHTS_ASSIGNED = "The weights are assigned, not added to: = should be +=."
_AFTER_STEP = (
    "The error is taken after the step function, which makes a perceptron. Adaline's error is "
    "the label less the score itself."
)
SLIPS = [
    _slip("bias assigned", _ASSIGNED),
    _slip("bias reset", _ASSIGNED, STEPPED),
    _slip("bias forgotten", "The bias is forgotten: it is never updated."),
    _slip("bias repeated", "The bias is updated once for each feature. Move it out of that loop."),
    _slip("bias sign", "The bias moves the wrong way: its update has the opposite sign."),
    _slip("bias rate", "The bias is updated without the rate."),
    _slip("bias unused", "The bias is updated, but left out of the score."),
    _slip("sign", "The sign of the update is flipped: the error is the label less the output."),
    _slip("weights assigned", _WEIGHTS_ASSIGNED),
    _slip("weights reset", _WEIGHTS_ASSIGNED, STEPPED),
    _slip("no input", "The weights' update is not multiplied by the row's inputs."),
    _slip("always", "Every row moves the weights by its label, whatever the output."),
    _slip("one short", "It stops one epoch short of its limit."),
    _slip("one long", "It goes one past its limit."),
    _slip("skips first", "The first row is skipped in every epoch."),
    _slip("skips last", "The last row is skipped in every epoch."),
    _slip("only last", "Only the last row is learned from: is the update outside the rows' loop?"),
    Slip(ALL, {"length": 1}, "It stops after one epoch."),
    Slip(
        STEPPED,
        {"tie": "right"},
        "A score of 0 counts as right, so zero weights never move: < should be <=.",
    ),
    Slip(
        STEPPED,
        {"kind": "adaline"},
        "The error is taken before the step function, which makes an Adaline.",
    ),
    Slip(("adaline",), {"kind": "perceptron"}, _AFTER_STEP),
    Slip(("adaline",), {"kind": "perceptron", "tie": "negative"}, _AFTER_STEP),
    Slip(("adaline",), {"kind": "perceptron", "tie": "zero"}, _AFTER_STEP),
    Slip(("adaline",), {"kind": "perceptron", "factor": 0.5}, _AFTER_STEP),
    Slip(
        ALL, {"batch": 0, "mean": False}, "It makes one update an epoch, from all the rows at once."
    ),
    Slip(
        ALL, {"batch": 0, "mean": True}, "It makes one update an epoch, from all the rows at once."
    ),
    Slip(("adaline",), {"batch": 1}, "It updates after each row, not once for a batch of rows."),
    Slip(
        ("pocket",),
        {"kind": "perceptron"},
        "It answers with the running weights. Either the pocket aliases them, so that it changes "
        "with them (keep a copy), or the pocket is not what it returns.",
    ),
    Slip(
        ("perceptron",),
        {"kind": "pocket"},
        "It answers with the best weights, not the last: that is a pocket.",
    ),
    _slip("weights aliased", "The pocket aliases the running weights: keep a copy.", ("pocket",)),
    _slip(
        "from pocket",
        "It walks from the pocket: an update that is no better is thrown away. The running "
        "weights must go on from every update.",
        ("pocket",),
    ),
    _slip("worst", "The pocket keeps the worst weights: its comparison is reversed.", ("pocket",)),
    _slip("stale count", "The pocket's count of errors is never brought up to date.", ("pocket",)),
]
LIMIT_IGNORED = "The limit on epochs is ignored."


def slips(rates: Sequence[float], limits: Sequence[int]) -> list[Slip]:
    """With those of using a number from its own code in place of what it is given."""
    ignored = "The rate is ignored: it uses {:g}, whatever it is given."
    return [
        *SLIPS,
        *(Slip(ALL, {"rate": rate}, ignored.format(rate)) for rate in rates),
        *(Slip(ALL, {"length": limit}, LIMIT_IGNORED) for limit in limits),
    ]


def rule_of(reference: LearnerSpec) -> Rule | None:
    """None for a learner that the catalogue does not know."""
    name, value = reference.profile.name, reference.value
    if reference.address.kind != "built-in" or name not in ALL:
        return None
    if name == "adaline":
        batch = 0 if value("batch") == "all" else value("batch")
        return Rule("adaline", batch=batch, mean=value("gradient") == "mean")
    rule = Rule("perceptron", most_updates=value("max_updates"))
    if name == "pocket":
        rule = replace(rule, kind="pocket", each_update=value("check") != "epoch")
    return replace(rule, **SIGN_RULE) if value("rule") == "sign" else rule


def right_rules(base: Rule, own: Mapping[str, Sequence[Any]]) -> list[Rule]:
    """The nearest to `base` first. `own` has the values that the submission's code allows."""
    choices: dict[str, Sequence[Any]] = {name: list(words) for name, (_, words) in WORDS.items()}
    choices |= {"factor": (1.0, 2.0) if base.kind == "adaline" else (1.0, 0.5), "low": (-1.0, 0.0)}
    names = {
        "adaline": ["factor", "low", *(["mean"] if base.batch != 1 else [])],
        "perceptron": ["tie", "factor", "unit"],
        "pocket": ["tie", "factor", "unit", "each_update", "newest", "empty", "counts_by_tie"],
    }[base.kind]
    choices = {name: choices[name] for name in names} | dict(own)
    every = itertools.product(*choices.values())
    rules = [replace(base, **dict(zip(choices, values, strict=True))) for values in every]
    return sorted(rules, key=lambda rule: len(_changes(base, rule)))


def wrong_rules(rights: Sequence[Rule], slips: Sequence[Slip]) -> Iterator[tuple[Rule, Rule, str]]:
    """A right rule, the same with a slip, and that slip's words."""
    for right, slip in itertools.product(rights, slips):
        if right.kind in slip.kinds and (wrong := replace(right, **slip.changes)) != right:
            yield right, wrong, slip.words


def differences(base: Rule, rule: Rule, *, zero_one: bool) -> list[tuple[Convention, str]]:
    """`zero_one` says that it was given the labels 0 and 1."""
    changes, found = _changes(base, rule), list[tuple[Convention, str]]()
    if "tie" in changes and SIGN_RULE.items() <= asdict(rule).items():
        found.append(("sign-rule", "the sign rule: w += rate * y * x when y * score <= 0"))
        changes = {name: value for name, value in changes.items() if name not in SIGN_RULE}
    if changes.pop("low", None) is not None or zero_one:
        is_halved = changes.get("factor") == 0.5 and changes.pop("factor")
        found.append(
            ("labels", "its labels are 0 and 1" + ", so a step is half as long" * bool(is_halved))
        )
    if "factor" in changes:
        size = "twice" if rule.factor > base.factor else "half"
        found.append(("factor", f"the factor 2: a step is {size} as long"))
    if rule.length == UNTIL_SETTLED:
        found.append(("limit", "it has no limit, and runs until its loss settles"))
    if "rate" in changes:
        found.append(("rate", f"it takes no rate, and uses {rule.rate:g}"))
    return found + [(WORDS[k][0], WORDS[k][1][v]) for k, v in changes.items() if k in WORDS]


def _changes(base: Rule, rule: Rule) -> dict[str, Any]:
    return {name: value for name, value in asdict(rule).items() if value != getattr(base, name)}
