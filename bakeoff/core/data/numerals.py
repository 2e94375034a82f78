"""Numbers as people write them: either decimal mark, grouped digits, currencies and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

MARKS = (".", ",")
VOTERS = 20_000
VOTES = 50
LONGEST = 40  # characters; longer cells are not asked which mark they use

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺]"
_UNIT = rf"{_CURRENCY}|%|‰|°?[^\W\d_]{{1,6}}(?:/[^\W\d_]{{1,3}})?[23]?|°"
_MINUS_SIGNS = str.maketrans("−–‒‐", "----")


def _digits(mark: str) -> str:
    return rf"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"


def _decorated(mark: str, group: str) -> re.Pattern[str]:
    lakhs = "(?:,[0-9]{2})*" if group == "," else ""
    grouped = rf"[1-9][0-9]{{0,2}}{lakhs}(?:[{group} '’][0-9]{{3}})+"
    return re.compile(
        rf"(?P<sign>[+-]?) ?(?P<currency>{_CURRENCY})? ?(?P<inner_sign>-?)"
        rf"(?P<digits>{grouped}(?:[{mark}][0-9]*)?|{_digits(mark)}) ?(?P<unit>{_UNIT})?"
    )


PLAIN = {mark: re.compile(rf"[+-]?{_digits(mark)}") for mark in MARKS}
_DECORATED = {".": _decorated(".", ","), ",": _decorated(",", ".")}
_ACCOUNTING_NEGATIVE = re.compile(r"\((.+)\)|(.*[0-9])-")
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?(?:\d\d)?)?"
DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{{4}})|\d{{4}}年\d\d?月\d\d?日"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T, ]+{_CLOCK})?|{_CLOCK}",
    re.IGNORECASE,
)


class Numeral(NamedTuple):
    value: float
    unit: str = ""
    grouped: bool = False


def parse_number(text: str, mark: str) -> Numeral | None:
    """The number that `text` spells when `mark` is the decimal mark, if it spells one."""
    if PLAIN[mark].fullmatch(text):
        return Numeral(float(text.replace(",", ".")))
    text = unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS)
    if _INFINITY.fullmatch(text):
        return Numeral(-math.inf if text.startswith("-") else math.inf)
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if not (parts := _DECORATED[mark].fullmatch(text)):
        return None
    digits = re.sub(rf"[^0-9eE+\-{mark}]", "", parts["digits"])
    sign = -1 if "-" in parts["sign"] + parts["inner_sign"] else 1
    unit = (parts["currency"] or "") + (parts["unit"] or "")
    return Numeral(sign * float(digits.replace(",", ".")), unit, digits != parts["digits"])


def _marks_that_read(text: str) -> list[str]:
    if len(text) > LONGEST or (text.isascii() and "." not in text and "," not in text):
        return []
    readings = {mark: parse_number(text, mark) for mark in MARKS}
    if readings["."] == readings[","]:
        return []
    return [mark for mark, numeral in readings.items() if numeral]


def evident_mark(spellings: Iterable[str]) -> str | None:
    """The decimal mark of the cells that can be read one way only."""
    readings = map(_marks_that_read, islice(spellings, VOTERS))
    votes = (marks[0] for marks in readings if len(marks) == 1)
    winner = Counter(islice(votes, VOTES)).most_common(1)
    return winner[0][0] if winner else None


def is_ambiguous(text: str) -> bool:
    """Whether this is a number under either mark, and not the same one: 1,234."""
    return len(_marks_that_read(text)) == 2


def number_name(number: float) -> str:
    """The one name of a number that is a class or a category."""
    return str(int(number)) if number.is_integer() and abs(number) < 2**63 else repr(number)


def category_name(spelling: str, number: float, mark: str) -> str:
    """The same, but for zeros that may be part of a code: 007 is not 7, nor 1.10 1.1."""
    if spelling.isascii() and spelling.isdecimal():
        return spelling
    padded = not number.is_integer() and re.fullmatch(rf"-?[0-9]+[{mark}][0-9]+0", spelling)
    if padded and spelling != spell_number(number, mark):
        return spelling.replace(mark, ".")
    return number_name(number)


def missing_numbers(words: Iterable[str]) -> list[float]:
    """The numbers among the words of --missing."""
    numerals = (parse_number(word.strip(), ".") for word in words)
    return [numeral.value for numeral in numerals if numeral]


def spell_number(number: float, mark: str = ".") -> str:
    """Write a number as a cell that cannot be read any other way."""
    if math.isnan(number):
        return ""
    text = number_name(number).replace(".", mark)
    return text + "0" if text[-4:-3] == mark and "e" not in text else text
