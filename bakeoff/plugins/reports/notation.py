"""How numbers and metrics are written for people."""

from bakeoff.core.results.document import Series, Spread
from bakeoff.core.stats import metrics
from bakeoff.core.stats.metrics import is_share, title

ABSENT = "-"


def number(value: float | None, digits: int = 6) -> str:
    return ABSENT if value is None else f"{value + 0.0:.{digits}g}"  # -0.0 + 0.0 is 0.0


def digits_to_tell_apart(these: Series, those: Series, fewest: int = 6) -> int:
    """The fewest, or as many as show that the two lists differ."""
    pairs = list(zip(these, those, strict=False))
    telling = (n for n in range(fewest, 18) if any(number(a, n) != number(b, n) for a, b in pairs))
    return next(telling, fewest)


def count(value: float | None) -> str:
    """A count, or a mean of counts."""
    if value is None:
        return ABSENT
    is_whole = abs(value - round(value)) < 1e-9
    return f"{value:,.0f}" if value >= 1000 or is_whole else f"{value:.1f}"


def percent(share: float | None) -> str:
    return ABSENT if share is None else metrics.percent(share)


def score(metric: str, value: float | None) -> str:
    if is_share(metric) or value is None:
        return percent(value)
    return f"{value:.3f}"


def score_with_spread(metric: str, spread: Spread) -> str:
    mean = score(metric, spread.mean)
    if spread.std is None:
        return mean
    return f"{mean} ± {spread.std * 100:.1f}" if is_share(metric) else f"{mean} ± {spread.std:.3f}"


def gap(metric: str, value: float) -> str:
    return f"{value * 100:+.1f}" if is_share(metric) else f"{value:+.3f}"


def cost(metric: str, value: float) -> str:
    text = gap(metric, value)
    return text[1:] if float(text) >= 0 else text


def cost_meaning(metric: str) -> str:
    unit = "points of " if is_share(metric) else ""
    return f"Cost of shuffling one column, in {unit}{title(metric)}"


def class_name(name: str) -> str:
    """For use in a phrase, where 'recall of 1' would read as a score."""
    return name if name[:1].isalpha() else f"class {name}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ABSENT
    if seconds >= 0.9995:
        return f"{seconds:,.1f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
