"""Chooses the label column, and refuses where the signs conflict."""

import re

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.dropping import reason_to_drop
from bakeoff.core.data.spellings import folded
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import Values

SURE_NAMES = re.compile(r"(?:class |target |true )?(?:labels?|targets?)(?: name| class)?|标签")
# As often a property of the row, like a passenger's class, as the thing to predict.
LIKELY_NAMES = re.compile(
    r"class(?:es|e| name)?|clase|klasse|species|esp[eé]cie|variety|diagnosis|outcome|survived"
    r"|churn|r[oó]tulo|etiqueta|类别"
)
DOUBTFUL_NAMES = ("class", "classe", "clase", "klasse", "y", "类别")
MOST_NUMBERED_CLASSES = 30
MOST_GUESSED_CLASSES = 100
FEW_CLASSES = 10


def guess_label(table: Table, columns: list[Values]) -> Values:
    # A column with neither name nor cells is only a margin.
    columns = [c for c in columns if table.headers[c.feature.position] or not c.gaps.all()]
    if not columns:
        raise InputError(f"{table.name} has no column left to be the label")
    last = columns[-1]
    has_x = any(_plain_name(column) == "x" for column in columns)
    first = next((column for column in columns if not reason_to_drop(table, column)), last)

    named = [column for column in columns if _is_named_like_label(column, has_x)]
    if len(named) > 1:
        if SURE_NAMES.fullmatch(_plain_name(last)):
            return last
        raise _undecided(table, "several columns are named like one", named)
    if named:
        (choice,) = named
        doubtful = last is not choice and _plain_name(choice) in DOUBTFUL_NAMES
        rival = doubtful and _looks_like_classes(last)
        if rival and (choice is not first or len(last.distinct) == 2):
            why = f"'{choice.name}' is named like one, but '{last.name}' comes last"
            raise _undecided(table, why, [choice, last])
        return choice
    return _unnamed_label(table, columns, first, has_x=has_x)


def _unnamed_label(table: Table, columns: list[Values], first: Values, *, has_x: bool) -> Values:
    last = columns[-1]
    candidates = [column for column in columns if _looks_like_classes(column)]
    if candidates and candidates[-1] is last:
        if last.gaps.any():
            gap = table.place([int(last.gaps.argmax())])
            raise _undecided(table, f"the last column has no value in {gap}", candidates)
        is_coordinate = has_x and _plain_name(last) == "y" and not last.is_text
        if is_coordinate and any(_plain_name(column) not in ("x", "y") for column in candidates):
            raise _undecided(table, f"'{last.name}' may be a coordinate", candidates)
        if _leads_with_label(table, first, candidates):
            why = "the first column looks more like classes than the last"
            raise _undecided(table, why, [first, last])
        return last
    if last.is_constant and not last.gaps.all():
        if not candidates:
            return last
        raise _undecided(table, "the last column never varies", [*candidates, last])
    last.checked()
    if last.is_text and not reason_to_drop(table, last):
        raise _undecided(table, "the last column has very many classes", [*candidates, last])
    if last.gaps.all():
        raise _undecided(table, f"the last column, '{last.name}', is empty", candidates)
    if len(candidates) == 1:
        return candidates[0]
    raise _undecided(table, f"the last column, '{last.name}', is not classes", candidates)


def refuse_measurement(table: Table, label: Values) -> None:
    count, rows = len(label.distinct), len(label.present)
    if label.is_text:
        fits = count <= max(FEW_CLASSES, 0.9 * rows)
    elif label.is_whole:
        most = MOST_NUMBERED_CLASSES if not _counts_up(label) else rows
        fits = count <= max(FEW_CLASSES, min(most, rows / 2))
    else:
        fits = count <= max(2, min(FEW_CLASSES, rows / 2))
    if not fits:
        raise InputError(
            f"{table.name}: '{label.name}' has {count:,} different values in {rows:,} rows, so it "
            f"is {'an identifier' if label.is_text else 'a measurement'} and no label; choose "
            "another with --target, or insist with --categorical"
        )


def _plain_name(column: Values) -> str:
    return folded(re.sub(r"[_.\-:]", " ", column.name))


def _is_named_like_label(column: Values, has_x: bool) -> bool:
    name = _plain_name(column)
    if name == "y":
        return not has_x and _looks_like_classes(column)
    return bool(SURE_NAMES.fullmatch(name) or LIKELY_NAMES.fullmatch(name))


def _counts_up(column: Values) -> bool:
    """Whether whole numbers run from 0 or 1 without a gap, as numbered classes do."""
    values = column.distinct
    return len(values) > 0 and values[0] in (0, 1) and values[-1] - values[0] + 1 == len(values)


def _looks_like_classes(column: Values) -> bool:
    if column.is_constant or column.has_more_than(MOST_GUESSED_CLASSES):
        return False
    count, rows = len(column.distinct), len(column.present)
    if column.is_text:
        return count <= max(3, rows / 2)
    if not column.is_whole:
        return count == 2 and rows >= 4
    if _counts_up(column):
        return count <= max(3, rows / 2 if count <= FEW_CLASSES else rows / 3)
    return count <= max(2, min(MOST_NUMBERED_CLASSES, rows / 3))


def _leads_with_label(table: Table, first: Values, candidates: list[Values]) -> bool:
    """Whether the file starts with its only words and ends in what may well be a count."""
    last = candidates[-1]
    many = len(last.distinct) > (FEW_CLASSES if table.named else 2)
    if first is last or first is not candidates[0] or last.is_text or not many:
        return False
    if first.is_text:
        return sum(column.is_text for column in candidates) == 1
    return len(last.distinct) > FEW_CLASSES >= len(first.distinct) and not _counts_up(last)


def _undecided(table: Table, why: str, candidates: list[Values]) -> InputError:
    names = listed(f"'{column.name}'" for column in candidates)
    return InputError(
        f"{table.name}: cannot tell which column is the label ({why}); name it with --target"
        + (f", for example one of {names}" if candidates else "")
    )
