"""What must hold of a learner whose rows come in random order, and so cannot be followed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np
from msgspec.structs import replace

from bakeoff.core.grade.observing import Observer
from bakeoff.core.grade.rules import Rule
from bakeoff.core.grade.trials import Pair, Start, Trial, made_up
from bakeoff.core.numeric.arrays import Floats

SMALL_TRIALS = 10
MOST_STATES = 3_000
PROBE_ROWS = 24
LIMITS_TRIED = (5, 25, 125, 625, 3125)
POCKET_LIMITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25)

ILLEGAL = "Its weights cannot be reached by the rule's updates, in any order of the rows."
STUCK = "It does not converge on rows that a line separates."
FROM_POCKET = " Does it walk from the pocket, and throw away each update that is no better?"
CUT_SHORT = "An epoch makes at most one update. It should go on through all the rows."
IDLE = "The pocket does not take in better weights."
WORSENS = (
    "The pocket gets worse as training goes on. Either it aliases the running weights (keep a "
    "copy), or it is not what is returned."
)


def compared(rule: Rule) -> str:
    held = {
        "adaline": "each update is legal",
        "perceptron": "each update is legal, and it converges on separable rows",
        "pocket": "each update is legal, it converges on separable rows, and it never gets worse",
    }
    return f"what must hold in any order of the rows: {held[rule.kind]}"


def steps_of(rules: Sequence[Rule]) -> list[Rule]:
    """Those that differ in a single row's update."""
    plain = (Rule(r.kind, r.tie, r.factor, r.low, rate=r.rate) for r in rules if r.batch == 1)
    return list(dict.fromkeys(plain))


@lru_cache(maxsize=4)
def _small_trials(like: Trial, rows: int, separable: bool) -> list[Trial]:
    return [
        made_up(like, number, rows, 2, separable=separable or rows < 4 or number % 4 < 2)
        for number in range(SMALL_TRIALS)
    ]


def small_trials(like: Trial, rule: Rule, *, separable: bool) -> list[Trial]:
    """So few rows and epochs that every order can be tried."""
    return _small_trials(like, _few(rule), separable)


def is_legal(pair: Pair, rule: Rule, start: Start, trial: Trial) -> bool:
    """Whether some sequence of the rule's updates ends at its weights."""
    if (seen := pair.seen(trial)) is None or (weights := seen.weights) is None:
        return False
    epochs, solution = trial.options.epochs, pair.solution
    visits = epochs * len(trial.signs)
    # Adaline updates at every visit. A limit that is not called epochs may count those.
    ends = (visits,) if solution.counts_epochs else (epochs, visits)
    levels = _reachable(rule, pair.start(trial, start), trial)
    for depth, states in enumerate(levels):
        is_due = rule.kind != "adaline" or depth in ends
        slack = 1e-6 * max(np.abs(weights).max(), trial.rate or 0.0)
        if is_due and (np.abs(states - weights).max(axis=1) <= slack).any():
            return True
        if depth == visits and solution.takes_limit:
            break
    return False


def illegal_on(pair: Pair, rule: Rule, start: Start, trial: Trial) -> str | None:
    """On a few rows of a dataset, moved off any grid so that no score is near 0 by chance."""
    if not pair.solution.takes_limit:
        return None
    y = trial.fold.y
    rows = [np.flatnonzero(y == label)[end] for end in (0, -1) for label in (0, 1)][: _few(rule)]
    X = trial.fold.X[rows] + np.random.default_rng(0).normal(0, 1e-3, (len(rows), trial.width))
    small = trial.on(X, y[rows]).lasting(2)
    # In random order the tie at the start may not have shown itself.
    rules = (rule, replace(rule, tie="mistake"))
    return None if any(is_legal(pair, each, start, small) for each in rules) else ILLEGAL


def _few(rule: Rule) -> int:
    return 3 if rule.kind == "adaline" else 4


def _reachable(rule: Rule, start: Floats, trial: Trial) -> Iterator[Floats]:
    """The weights that no update can give, then one, then two."""
    rate, states, count = rule.rate or trial.rate or 1.0, [start], 0
    rows = list(zip(np.insert(trial.fold.X, len(start) - 1, 1.0, axis=1), trial.signs, strict=True))
    while states and (count := count + len(states)) < MOST_STATES:
        yield np.array(states)
        steps = ((w, rule.step(w, x, label, rate) * x) for w in states for x, label in rows)
        after = (rule.moved(w, change, rate) for w, change in steps if change[-1])
        states = list({(w.round(10) + 0.0).tobytes(): w for w in after}.values())


def broken_on_probes(
    pair: Pair, rule: Rule, start: Start, like: Trial, endless: bool
) -> str | None:
    trials = [made_up(like, n, PROBE_ROWS, 1, separable=n < 4) for n in range(4 if endless else 7)]
    for number, trial in enumerate(trials):
        if fault := broken(pair, rule, trial, separable=number < 4):
            return fault
        if rule.kind == "pocket" and not _reaches(pair, trial, PROBE_ROWS // 4):
            return IDLE
    if pair.solution.counts_epochs and all(_is_one_step(pair, rule, start, t) for t in trials):
        return CUT_SHORT
    return None


def broken(pair: Pair, rule: Rule, trial: Trial, *, separable: bool) -> str | None:
    """What does not hold on these rows, beyond each update being legal."""
    if rule.kind == "pocket" and not separable:
        if not pair.solution.takes_limit:
            return "It takes no limit, so its pocket cannot be watched."
        errors = (_errors(pair, trial, limit) for limit in POCKET_LIMITS)
        if any(later > earlier for earlier, later in pairwise(errors)):
            return WORSENS
    is_stuck = rule.kind != "adaline" and separable and not _reaches(pair, trial, 0)
    return (STUCK + FROM_POCKET * (rule.kind == "pocket")) if is_stuck else None


def _is_one_step(pair: Pair, rule: Rule, start: Start, trial: Trial) -> bool:
    states = np.vstack([*islice(_reachable(rule, pair.start(trial, start), trial), 2)])
    return (seen := pair.seen(trial)) is not None and any(map(seen.agrees, states))


def _reaches(pair: Pair, trial: Trial, errors: int) -> bool:
    return any(_errors(pair, trial, limit) <= errors for limit in LIMITS_TRIED)


def _errors(pair: Pair, trial: Trial, limit: int) -> int:
    job = pair.student(trial.lasting(limit))
    seen = Observer(job).after(list(job.orders()))
    assert seen.weights is not None
    scores = trial.fold.X @ seen.weights[:-1] + seen.weights[-1]
    return int(np.count_nonzero(np.where(scores >= 0, 1, -1) != trial.signs))
