"""The part of an identifier that names the subject: S01 in S01_3."""

import re

from bakeoff.core.data.table import Texts

_MARK = r"[-_./\\:#]"
_FIELD = rf"{_MARK}*+[^-_./\\:#]++"
# From the shortest stem to the longest: the first fields, all but the last, all but a counter.
STEMS = (
    *(rf"(?:{_FIELD}){{{fields}}}(?={_MARK})" for fields in (1, 2, 3)),
    rf".+(?={_MARK})",
    r".*\d(?= ?[^\W\d]+ ?\d*(?:\.\w+)?$)",
)
# Where a counter comes first, a later field may name the subject: P7 in IMG_0042_P7_left.png.
FIELDS = tuple(rf"(?:{_FIELD}){{{before}}}({_FIELD})" for before in (1, 2, 3))


def has_stems(ids: Texts) -> bool:
    """Whether these look like codes. People's names and sentences have no stem."""
    words = [ids.spellings[code] for code in ids.codes[:100].tolist()]
    coded = sum(word.count(" ") < 2 and bool(re.search(r"\d", word)) for word in words)
    return coded > 0.8 * len(words)


def stems_of(ids: Texts, pattern: str) -> Texts:
    """Each identifier's stem. One that has none stands for itself."""
    match = re.compile(pattern).match
    words = map(ids.spellings.__getitem__, ids.codes.tolist())
    return Texts.of(found[found.re.groups] if (found := match(word)) else word for word in words)
