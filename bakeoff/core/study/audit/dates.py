"""Dates and times as seconds. Importing pandas would take longer than a small comparison."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from bakeoff.core.data.table import Texts
from bakeoff.core.numeric.arrays import Floats

CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])m)? ?(?:z|utc|gmt|([+-]\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
FORMATS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%y %m %d"),
    *("%d %b %Y", "%d %b %y", "%b %d %Y", "%a %b %d %Y", "%a %d %b %Y", "%Y %b %d"),
    *("%Y %m", "%m %Y", "%b %Y", "%Y %b", "%Y"),
)
_WORD = re.compile(r"\d+|(?<![a-z])[a-z]{3}", re.IGNORECASE)  # "September" gives "Sep"
_EPOCH = datetime(1970, 1, 1)
_EPOCH_UTC = _EPOCH.replace(tzinfo=UTC)


def seconds(column: Texts) -> Floats:
    """Each cell's moment, or NaN. A time of day alone counts from midnight."""
    moments = np.array([_iso(word) if word[4:5] == "-" else math.nan for word in column.spellings])
    others = np.flatnonzero(np.isnan(moments))
    if words := [column.spellings[at] for at in others.tolist()]:
        # Dates and times of day each repeat far more than the pairs do, and are read once.
        cuts = [max(word.find(":") - 2, 0) if ":" in word else len(word) for word in words]
        days = Texts.of([word[:cut] for word, cut in zip(words, cuts, strict=True)])
        clocks = Texts.of([word[cut:] for word, cut in zip(words, cuts, strict=True)])
        since_midnight = np.array([_clock(word) for word in clocks.spellings])
        moments[others] = _days(days.spellings)[days.codes] + since_midnight[clocks.codes]
        moments[others[[not word for word in words]]] = math.nan
    return moments[column.codes]


def is_time_of_day(column: Texts) -> bool:
    return any(CLOCK.fullmatch(word) for word in column.spellings[:5])


def _iso(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return math.nan
    return (moment - (_EPOCH_UTC if moment.tzinfo else _EPOCH)).total_seconds()


def _clock(text: str) -> float:
    if not (clock := CLOCK.fullmatch(text)):
        return math.nan if text else 0.0
    hour, minute, second, half, zone, zone_minutes = clock.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half in "pP")
    offset = 60 * int(zone) + int(zone[:-2] + zone_minutes)
    return 60 * (60 * hours + int(minute) - offset) + float(second.replace(",", "."))


def _days(dates: list[str]) -> Floats:
    """In the format that reads most. Of day-first and month-first, the shorter span is meant."""
    words = [" ".join(_WORD.findall(date)) or date for date in dates]
    sample = words[:: 1 + len(words) // 20]

    def read(some: list[str], pattern: str) -> Floats:
        return np.array([_day(date, pattern) for date in some])

    counts = [np.isfinite(read(sample, pattern)).sum() for pattern in FORMATS]
    best = [pattern for pattern, count in zip(FORMATS, counts, strict=True) if count == max(counts)]
    readings = [read(words, pattern) for pattern in best[:3]]
    return min(readings, key=_doubt)


def _doubt(days: Floats) -> tuple[int, float]:
    known = days[~np.isnan(days)]
    return -len(known), float(np.ptp(known)) if len(known) else 0.0


def _day(date: str, pattern: str) -> float:
    if not date:
        return 0.0
    with suppress(ValueError):
        return (datetime.strptime(date, pattern) - _EPOCH).total_seconds()
    return math.nan
