"""Stata's .dta."""

import io
import re
import warnings
from typing import Any

from bakeoff.core.data.source import Source

# Before version 13: the format's number, the byte order, and a 1.
OPENING = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")


def recognises(source: Source) -> bool:
    return OPENING.match(source.read(16)) is not None


def read(source: Source) -> Any:
    import pandas as pd

    with source.refusing_damage("Stata file"), warnings.catch_warnings(action="ignore"):
        frame = pd.read_stata(io.BytesIO(source.read()))
    for name, column in frame.select_dtypes("category").items():
        # A measurement may have labels for a few codes, such as 99 for "refused".
        if not all(isinstance(category, str) for category in column.cat.categories):
            frame[name] = column.astype(object)
    return frame
