"""JSON and JSON Lines: an object a row."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source

OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
BLANKS = re.compile(r"\s*")


def recognises(source: Source) -> bool:
    # JSON below a comment or a code fence is refused as JSON, and not cut up at its commas.
    lines = (line for line in source.head[:10] if not line.startswith(("//", "#", "```")))
    return OPENING.match("".join(lines)) is not None


def read(source: Source) -> dict[str, list[Any]]:
    with source.refusing_damage("JSON file"):
        records = _records(source, list(_documents(source)))
        if not all(isinstance(record, dict) for record in records):
            raise InputError(
                f'{source.name} is JSON, but not a list of records such as {{"size": 1.5, ...}}'
            )
        rows = [dict(_fields(record)) for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    check_size(source.name, len(rows), len(names))
    return {name: [row.get(name) for row in rows] for name in names}


def _documents(source: Source) -> Iterator[Any]:
    text, decoder = source.text(), json.JSONDecoder(parse_int=_whole_number)
    end = 0
    while (blanks := BLANKS.match(text, end)) and blanks.end() < len(text):
        try:
            document, end = decoder.raw_decode(text, blanks.end())
        except json.JSONDecodeError as error:
            raise source.error(error.lineno, f"not valid JSON: {error.msg.lower()}") from None
        yield document


def _whole_number(digits: str) -> int | str:
    """A code too long for a float stays as it was written."""
    return int(digits) if len(digits) < 16 else digits


def _records(source: Source, documents: list[Any]) -> list[Any]:
    if len(documents) > 1:
        return documents
    (document,) = documents
    if isinstance(document, list):
        return document
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list) and part]
    if len(wrapped := [part for part in lists if isinstance(part[0], dict)]) == 1:
        return wrapped[0]
    if wrapped:
        raise InputError(f"{source.name} holds several lists of records; save one by itself")
    if lists and not any(isinstance(part[0], list) for part in lists) and lists == parts:
        if len(set(map(len, lists))) > 1:
            raise InputError(f"{source.name} holds columns of different lengths")
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        # pandas writes a column a key by default, and in each a row number a key.
        if all(key.isdecimal() for key in parts[0]):
            rows = dict.fromkeys(key for part in parts for key in part)
            check_size(source.name, len(rows), len(parts))
            return [{name: part.get(key) for name, part in document.items()} for key in rows]
        return parts
    return lists or documents  # lists of anything else are no records


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value) if isinstance(value, list) else value
