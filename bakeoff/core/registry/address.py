"""Where a plugin's code is."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from bakeoff.core.contract.errors import InputError


class Address(Struct, frozen=True):
    """Enough for any process to load a plugin."""

    kind: Literal["built-in", "package", "file", "library", "object"]
    name: str  # a package's, a file's as typed, or a library classifier's
    location: str = ""  # an entry point's value, an import path, or an absolute path
    thing: Any = None  # a caller's own object; pickled, if it goes to another process

    @property
    def trusted(self) -> bool:
        """Its refusals are bakeoff's own, and its fits leave nothing behind."""
        return self.kind in ("built-in", "library")

    def __hash__(self) -> int:
        return hash((self.kind, self.name, self.location))  # a caller's object may have none

    def __str__(self) -> str:
        return {"built-in": "built-in", "package": f"package {self.name}"}.get(self.kind, self.name)


def file_address(path: str) -> Address:
    if not Path(path).is_file():
        raise InputError(f"{path} is a folder" if Path(path).is_dir() else f"no such file: {path}")
    return Address("file", path, str(Path(path).resolve()))
