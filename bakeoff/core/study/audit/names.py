"""What a column's name says about its role."""

import re
from enum import IntEnum

from bakeoff.core.data.dropping import words_of


class Naming(IntEnum):
    """How surely a name means subjects. The surest comes first."""

    SUBJECT = 0  # patient_id, speaker
    SUBJECT_OR_KIND = 1  # a subject may be taught at school, and a device may be "tablet"
    ID = 2  # store_id


_SUBJECTS = "patient|participant|speaker|subj|volunteer|respondent|paciente|proband|患者|受试者"
_KINDS = (
    "subject|sujeto|sujet|user|customer|client|individual|device|animal|mouse|rat|writer|student"
    "|pupil|donor|player|signer|listener|athlete|用户"
)
_COUNTS = "person|cust|employee|member|account|household|child|machine|sensor|driver|actor|author"
_TAGS = "id|uuid|guid|identifier|no|nr|nbr|num|number|code|key|name|index|idx|#|编号"
_ANYONE = f"(?:{_SUBJECTS}|{_KINDS}|{_COUNTS})"
_NAMINGS = {
    Naming.SUBJECT: rf"{_SUBJECTS}|(?:.* )?{_ANYONE} ?(?:{_TAGS})|id (?:del? )?{_ANYONE}|id|mrn",
    Naming.SUBJECT_OR_KIND: _KINDS,
    Naming.ID: r"(?:.* )?(?:id|uuid|guid|identifier|serial(?: no| number)?)|id .*|[psu]id|session",
}
# The id of one of these is a category, whose values new rows will have as well.
_CATEGORY = re.compile(
    r"\b(?:type|kind|category|class|status|level|source|disposition|reason|channel|gender|race"
    r"|country|region|state|city|zip|language|brand|colou?r|department|education|occupation"
    r"|year|month|week|day|hour)\b"
)
_CLUES = re.compile(rf"id|mrn|serial|session|{_ANYONE}")
_TIME = re.compile(
    r"(?:.* )?(?:date|datetime|time ?stamp)(?: .*)?|(?:unix ?|event |utc )?time"
    r"|(?:.* )?(?:ts|epoch|[a-z]+ed (?:at|on))|dt|year|yr|fecha|datum|日期|时间"
)
_COUNTER = re.compile(
    r"t|step|tick|frame|period|(?:second|minute|hour|day|week|month|quarter)s?|time .*|.* time"
)
_BIRTH = re.compile(r"birth|born|\bdob\b")


def naming_of(name: str) -> Naming | None:
    if not _CLUES.search(name.lower()):  # quicker, where there are thousands of columns
        return None
    words = words_of(name)
    naming = next((key for key, names in _NAMINGS.items() if re.fullmatch(names, words)), None)
    return None if naming is Naming.ID and _CATEGORY.search(words) else naming


def means_time(name: str) -> bool:
    return bool(_TIME.fullmatch(words_of(name)))


def may_count_time(name: str) -> bool:
    """Whether it is a time if it only rises. Otherwise it is a duration, or goes round."""
    return bool(_COUNTER.fullmatch(words_of(name)))


def means_birth(name: str) -> bool:
    return bool(_BIRTH.search(words_of(name)))
