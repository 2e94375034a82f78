"""What `predict` writes."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from bakeoff.core.commands.predict import Predictions
from bakeoff.core.contract.errors import InputError
from bakeoff.plugins.reports.text import printable, spreadsheet_safe

# Names that promise something other than CSV text.
OTHER_FORMATS = re.compile(
    r"\.(xls[xmb]?|ods|parquet|pq|feather|arrow|arff|jsonl?|ndjson|np[yz]|mat|dta|tsv|tab|html?|md"
    r"|tex|pdf|png|svg|gif|gz|bz2|xz|zip|zst|db|sqlite|pkl|pickle)",
    re.IGNORECASE,
)
ORDINARY = re.compile(r"\w[\w .@/:-]*")  # and so it needs none of the slower tests
NEEDS_QUOTES = re.compile(r'[",\r\n]')


def renderer(path: str | None) -> Callable[[Predictions], str]:
    """For this file, or for standard output. Ask before any work: it may refuse the name."""
    if path and OTHER_FORMATS.fullmatch(Path(path).suffix):
        instead = Path(path).with_suffix(".csv")
        raise InputError(f"predictions are written as CSV; use --out {instead}, not {path}")
    return partial(_csv, on_screen=not path)


def _csv(predictions: Predictions, on_screen: bool) -> str:
    def cell(text: str) -> str:
        if ORDINARY.fullmatch(text):
            return text
        text = spreadsheet_safe("\n".join(map(printable, text.split("\n"))) if on_screen else text)
        return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text

    chances = predictions.probabilities
    ours = ["prediction", "score", *(f"p({name})" for name in predictions.classes)]
    ours = ours[: 2 if chances is None else None]
    kept = [f"{name} (input)" if name in ("row", *ours) else name for name in predictions.kept]
    labels = np.array([*map(cell, predictions.classes), ""], dtype=object)
    numbers = np.column_stack([predictions.scores, *([] if chances is None else [chances])])
    scores, short = numbers[:, 0], numbers[:, 0].clip(-1, 1).round(6)
    np.copyto(scores, short, where=abs(scores - short) < 1e-15)  # not 0.8799999999999999
    # msgspec spells a number as exactly as repr does, and several times faster.
    spelt = msgspec.json.encode(numbers.tolist()).decode()[2:-2].replace("null", "")
    rows = zip(
        map(str, range(1, len(numbers) + 1)),
        *(map(cell, cells) for cells in predictions.kept.values()),
        labels[predictions.predicted].tolist(),
        spelt.split("],["),
        strict=True,
    )
    return "\n".join([",".join(map(cell, ["row", *kept, *ours])), *map(",".join, rows), ""])
