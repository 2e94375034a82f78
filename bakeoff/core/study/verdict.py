"""Says in plain words what a comparison found, and what to expect of the winner."""

from collections.abc import Sequence

from bakeoff.core.contract.errors import joined
from bakeoff.core.results.document import BASELINE, Best, Comparison, LearnerResult
from bakeoff.core.stats import metrics
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.study.standings import mean_score

POINT = 0.01


def sentences(
    results: Sequence[LearnerResult],
    comparisons: Sequence[Comparison],
    best: Best | None,
    criterion: Criterion,
    obstacle: str | None,
) -> str:
    """What to expect is the last sentence, on a line of its own."""
    if best is None:
        return f"No verdict: {obstacle or 'there are too few scores to compare'}."
    ranked = sorted((r for r in results if r.rank), key=lambda result: result.rank or 0)
    scores = {result.learner: mean_score(result, criterion.name) or 0.0 for result in ranked}
    winner, rivals = best.learner, [name for name in scores if name != BASELINE]
    others = rivals[1:]
    # The winner's comparison with each of the rest.
    against = {c.b if c.a == winner else c.a: c for c in comparisons if winner in (c.a, c.b)}
    strong = {c.better for c in comparisons if BASELINE in (c.a, c.b)}
    weak = [name for name in rivals if name not in strong] if BASELINE in scores else []
    said = []
    if weak == rivals:
        said.append("No learner is shown to beat the baseline, which ignores the features.")
    if others:
        said += _ranking(winner, {name: against[name] for name in others}, scores, criterion)
    if weak and weak != rivals:
        said.append(f"{_subject(weak, 'does', 'do')} not clearly beat the baseline.")
    elif not weak and BASELINE in scores:
        everyone = {1: f"{winner} beats", 2: "Both beat"}.get(len(rivals), "All beat")
        said.append(f"{everyone} the baseline.")
    runner_up = next((name for name in others if scores[name] != scores[winner]), BASELINE)
    if runner_up in against:
        said.append(_gap(against[runner_up], winner, criterion))
    # Unrounded, as the table has them.
    shown = {r.learner: (r.metrics or {})[criterion.name].mean or 0.0 for r in ranked}
    worst = min(criterion.sign * end for end in best.interval)
    is_weak = winner in weak and criterion.sign * scores[BASELINE] >= worst
    guessing = shown[BASELINE] if is_weak else None
    return f"{' '.join(said)}\n{_expect(best, shown[winner], guessing, criterion.name)}".lstrip()


def _ranking(
    winner: str, against: dict[str, Comparison], scores: dict[str, float], criterion: Criterion
) -> list[str]:
    title, point = metrics.title(criterion.name), POINT * min(criterion.span, 1.0)
    tied = [name for name in against if scores[name] == scores[winner]]
    beaten = [name for name, found in against.items() if found.better == winner]
    equal = [name for name, found in against.items() if max(map(abs, found.interval)) <= point]
    close = [name for name in against if name not in {*tied, *beaten, *equal}]
    if len(beaten) == len(against):
        way = "lower" if criterion.lower_is_better else "higher"
        text = f"{winner} is best: its {title} is reliably {way} than that of {joined(beaten)}"
    else:
        text = f"{_subject([winner, *tied], 'has', 'tie for')} the best {title}"
        if close:
            text += f", but {joined(close)} cannot be told apart from {'them' if tied else 'it'}"
        elif not beaten and not equal:
            text += " and cannot be told apart"
        if beaten:
            text += f"; {_subject(beaten, 'is', 'are')} reliably worse"
    said = [f"{text}."]
    if equal:
        size = "a point" if metrics.is_share(criterion.name) else f"{point:.2g}"
        said.append(
            f"{joined([winner, *equal])} are equal for practical purposes: "
            f"{winner} is within {size} of {'it' if len(equal) == 1 else 'each'}."
        )
    return said


def _subject(names: list[str], one: str, many: str) -> str:
    return f"{joined(names)} {one if len(names) == 1 else many}"


def _gap(found: Comparison, winner: str, criterion: Criterion) -> str:
    sign, other = (1, found.b) if found.a == winner else (-1, found.a)
    unit, digits, name = (100, 1, " points") if metrics.is_share(criterion.name) else (1, 3, "")
    gap, *ends = (
        f"{round(unit * v, digits) + 0.0:+.{digits}f}"
        for v in (sign * found.gap, *sorted(sign * e for e in found.interval))
    )
    p = "p < 0.001" if found.p_adjusted < 0.001 else f"p = {found.p_adjusted:.2g}"
    return (
        f"Gap of {winner} {'from' if criterion.lower_is_better else 'over'} {other}: {gap}{name} "
        f"(95% interval {ends[0]} to {ends[1]}; {found.test}, Holm-adjusted {p})."
    )


def _expect(best: Best, scored: float, guessing: float | None, metric: str) -> str:
    """`guessing` is the baseline's score, if the winner may well do no better."""
    written = metrics.percent if metrics.is_share(metric) else "{:.3f}".format
    expected, low, high = map(written, (best.expected, *best.interval))
    text = (
        f"On new data, expect {metrics.title(metric)} of about {expected} from {best.learner} "
        f"(95% interval {low} to {high})"
    )
    if guessing is not None:
        return f"{text}, which is no clear gain on the baseline's {written(guessing)}."
    if expected != written(scored):
        return f"{text}, with the luck in its {written(scored)} taken out."
    return f"{text}."
