"""Which words mean "missing", and which spellings are the same category."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from bakeoff.core.data.numerals import PLAIN, number_name

MISSING_WORDS = ("?", "NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "NULL", "\\N")
# Among words these may be categories: "+" and "-" are common class names.
MISSING_AMONG_NUMBERS = (*MISSING_WORDS, "-", "--", "–", "—", ".", "n.a.", "-NaN", "missing")
INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00\xad\u200b\u200e\u200f\ufeff]")
REGIONS = re.compile(r"emea|apac|latam|eu|europe|asia(?:.pacific)?", re.IGNORECASE)
LARGE_SHARE = 0.25
COMMON_VARIANT = 0.2
EXACT_DIGITS = 15  # in a float


def folded(text: str) -> str:
    """Text without its case, padding, character width or closing full stop."""
    text = INVISIBLE.sub("", text)
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.removesuffix(".") or plain


def missing_among(spellings: Iterable[str], words: Collection[str]) -> set[str]:
    """The spellings that are empty or, in any case, one of `words`."""
    lowered = {"", *(word.strip().lower() for word in words)}
    return {spelling for spelling in spellings if spelling.lower() in lowered}


def meant_as_categories(missing: set[str], counts: Mapping[str, int]) -> set[str]:
    """Those of `missing` that are categories after all, as NA is beside EU and AS."""
    total = sum(counts.values())
    frequent = {
        word for word in missing if word.lower() in ("na", "null")
        if counts[word] >= max(2, LARGE_SHARE * total)
    }  # fmt: skip
    others = counts.keys() - missing
    if "NA" in missing and _lack_a_place_called_na(others):
        frequent.add("NA")
    return frequent if others else set()


def _lack_a_place_called_na(names: set[str]) -> bool:
    """Whether these are codes of countries, or regions of the world without North America."""
    if all(re.fullmatch("[A-Z]{2}", name) for name in names):
        return True
    has_it = any(re.search("north.?am|americas", name, re.IGNORECASE) for name in names)
    return not has_it and any(map(REGIONS.fullmatch, names))


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """Map each variant of a category to that category's most common spelling."""
    groups = defaultdict(list)
    for spelling, _ in counts.most_common():
        groups[folded(spelling)].append(spelling)
    return {
        variant: usual
        for key, (usual, *variants) in groups.items()
        for variant in variants
        # Case is all that tells short codes apart: Aa and AA are two genotypes.
        if len(key) > 2 or key in ("no", "ok") or counts[variant] < COMMON_VARIANT * counts[usual]
    }


def in_order(names: Iterable[str]) -> list[str]:
    """Numbers as numbers, then words."""
    numbers: list[str] = []
    words: list[str] = []
    for name in names:
        (numbers if PLAIN["."].fullmatch(name) else words).append(name)
    return sorted(sorted(numbers), key=float) + sorted(words)


class Lookup:
    """Finds a spelling among known names: as it is, else as a variant of exactly one."""

    def __init__(self, names: Iterable[str], *, exact: bool = False) -> None:
        self._positions = {name: at for at, name in enumerate(names)}
        self._exact = exact
        self._variants: dict[str, int | None] = {}
        for name, at in self._positions.items():
            key = self._key(name)
            self._variants[key] = None if key in self._variants else at

    def find(self, *spellings: str) -> int | None:
        """`spellings` are of one cell, and are tried in turn."""
        for spelling in spellings:
            if spelling in self._positions:
                return self._positions[spelling]
        return self._variants.get(self._key(spellings[-1]))

    def _key(self, name: str) -> str:
        if len(name) <= EXACT_DIGITS and PLAIN["."].fullmatch(name):
            return number_name(float(name))
        return name if self._exact else folded(name)
