"""Orange's tables: delimited text with a row of names, a row of types and a row of roles."""

import io
import re
from dataclasses import replace

import msgspec

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Table, as_texts
from bakeoff.plugins.formats import delimited
from bakeoff.plugins.formats.dialect import Dialect

TYPE = re.compile(r"c|continuous|numeric|n|d|discrete|categorical|s|string|text|t|time")
ROLES = re.compile(r"(?:(?:class|c|meta|m|ignore|i|weight|w|\S+?=(?:\\ |\S)*+)(?: +|$))*+")
UNUSED = {"m": "a meta column", "i": "marked to be ignored", "w": "a column of weights"}


def recognises(source: Source) -> bool:
    if len(source.head) < 3 or source.options.header is False:
        return False
    header = _header(source)
    if len(header) < 3:
        return False
    names, types, roles = header
    return (
        all(names)
        and len(names) == len(types) > 1
        and all(not kind or TYPE.fullmatch(kind) or " " in kind for kind in types)
        and all(ROLES.fullmatch(role) for role in roles)
        # Rows of single letters are as likely to be data.
        and (any(len(role) > 1 for role in roles) or not any(roles) or source.extension == ".tab")
        and (any(TYPE.fullmatch(kind) for kind in types) or "class" in roles)
    )


def read(source: Source) -> Table:
    names, types, roles = _header(source)
    first, _, _, *rows = source.lines()
    # The names move down to the third line, so that each row keeps its number.
    text = "".join(["\n\n", first, *rows]).encode()
    options = msgspec.structs.replace(
        source.options, header=True, encoding="utf-8", separator=_separator(source)
    )
    table = delimited.read(replace(source, file=io.BytesIO(text), size=len(text), options=options))
    table.reading = "Orange table"
    table.columns = [
        replace(as_texts(column), categorical=True) if _is_discrete(kind) else column
        for column, kind in zip(table.columns, types, strict=False)
    ]
    marks = {at: word[0] for at, role in enumerate(roles) for word in _words(role)}
    table.unused = {at: UNUSED[mark] for at, mark in marks.items() if mark in UNUSED}
    classes = [at for at, mark in marks.items() if mark == "c"]
    if len(classes) == 1:
        table.label = classes[0]
    elif classes:
        table.unused |= dict.fromkeys(classes, "another class column")
        if not options.target and not source.like:
            named = listed(names[at] for at in classes)
            raise InputError(f"{source.name} has the class columns {named}; pick one with --target")
    return table


def _separator(source: Source) -> str:
    return "\t" if "\t" in source.head[0] else ","


def _header(source: Source) -> list[list[str]]:
    rows = [cells for _, cells in Dialect(_separator(source), '"').split(source.head[:3])]
    return [[cell.strip() for cell in cells[: len(rows[0])]] for cells in rows]


def _is_discrete(kind: str) -> bool:
    """The type may be given as a list of the values."""
    return kind in ("d", "discrete", "categorical") or " " in kind


def _words(role: str) -> list[str]:
    return [word for word in re.split(r"(?<!\\) +", role) if word and "=" not in word]
