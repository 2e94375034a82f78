"""The classes as the values that a Python caller knows them by."""

import math
from contextlib import suppress
from typing import Any

from bakeoff.core.data.dataset import Schema


def labels_of(schema: Schema) -> list[Any]:
    """Numbers or truth values, if every class is spelt just as Python spells one; else text."""
    names = list(schema.classes)
    if set(names) <= {"False", "True"}:
        return [name == "True" for name in names]
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            values = [kind(name) for name in names]
            spelt = [str(value).removesuffix(".0") for value in values]
            if spelt == names and all(map(math.isfinite, values)):
                return values
    return names
