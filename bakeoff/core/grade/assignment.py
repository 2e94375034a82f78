"""The [assignment] table of a recipe: points, and how to call the students' code."""

from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.grade.catalogue import Convention
from bakeoff.core.registry.entries import ARGUMENTS
from bakeoff.core.registry.names import Role

STARTER = "starter.py"


class Assignment(Struct, frozen=True, kw_only=True):
    points: Annotated[float, Meta(gt=0, le=1e6)] = 100.0
    costs: dict[Convention, Annotated[float, Meta(ge=0, le=1e6)]] = {}
    hidden: tuple[str, ...] = ()  # more data, of which students see only their points
    entry: str | None = None  # a function, a class, or Class.method
    arguments: dict[str, Role] = {}  # a parameter -> what it stands for
    values: dict[str, Any] = {}  # a parameter -> what it is given
    memory: Annotated[int, Meta(ge=256, le=1_000_000)] = 2048  # megabytes


def read_assignment(table: Any) -> Assignment:
    if not isinstance(table := {} if table is None else table, dict):
        raise InputError("assignment must be a table: write [assignment] on a line of its own")
    costs, arguments = table.get("costs"), table.get("arguments")
    for noun, words, known in (
        ("key in [assignment]:", table, Assignment.__struct_fields__),
        ("cost", costs if isinstance(costs, dict) else (), get_args(Convention)),
        ("kind of argument", arguments.values() if isinstance(arguments, dict) else (), ARGUMENTS),
    ):
        if strange := [str(word) for word in words if word not in known]:
            raise unknown(noun, strange[0], known)
    try:
        return msgspec.convert(table, Assignment)
    except msgspec.ValidationError as error:
        raise InputError(f"in [assignment]: {error}".replace("`$.", "`")) from None
