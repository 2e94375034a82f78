"""Refuses, before any work, an output that could not be written or would destroy a user's file."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.storage import HEAD_BYTES, kind_of, write_draft

# Data comes with these extensions too. This is how bakeoff's own such files begin.
OWN_BEGINNINGS = {
    ".csv": r"dataset,(learner,status,rank|column,role,missing),|epoch,row,score,label,"
    r"|(student,id,late,.*,)?file,verdict,.*,expected,actual,compared,reason(,same_as)?\r?\n"
    r'|row,(.*,)?prediction,score(,p\([^,]*\)|,"p\(.*\)")*\r?\n',
    ".txt": r"(?s).*(: [\d,]+ rows?, [\d,]+ features?,| submissions? against )",
    ".json": r'\{\s*"(score|tests|output)":(?s:.*)"max_score":',  # Gradescope's
}


def check_outputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path]) -> None:
    sources = [status for path in inputs if (status := _status(path))]
    seen = set()
    for path in map(Path, outputs):
        if path.exists() and any(os.path.samestat(path.stat(), source) for source in sources):
            raise InputError(f"{path} is an input; choose another name for the output")
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise InputError(f"cannot write {path}: it is {kind}")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if path.resolve() in seen:
            raise InputError(f"{path} is given for two outputs")
        seen.add(path.resolve())
        write_draft(path, b"").unlink()


def check_replaceable(
    path: Path, kind: Literal["result", "model", "predictions"], force: bool
) -> None:
    """A file that may hold data or a model is replaced only if it is bakeoff's, of this kind."""
    suffix = path.suffix.lower()
    may_be_data = kind != "result" or suffix in OWN_BEGINNINGS
    if force or not (may_be_data and path.is_file() and path.stat().st_size):
        return
    if (found := kind_of(path)) == kind:
        return
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES).decode("utf-8-sig", "replace")
    pattern = OWN_BEGINNINGS.get(".csv" if kind == "predictions" else suffix)
    if kind == "model" or not (pattern and re.match(pattern, head)):
        what = f"holds a saved {found}" if found else "holds something that bakeoff did not write"
        raise InputError(f"{path} {what}; choose another name, or replace it with --force")


def _status(path: str | Path) -> os.stat_result | None:
    with suppress(OSError, ValueError, AttributeError):  # standard input may be closed, or no file
        return os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
    return None
