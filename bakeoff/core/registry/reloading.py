"""Has a plugin's own modules run again each time that it is loaded."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bakeoff.core.contract import hooks
from bakeoff.core.registry.address import Address

own_modules: dict[Address, list[str]] = {}


@contextmanager
def afresh(address: Address) -> Iterator[dict[str, str]]:
    """Forget the plugin's own modules, and afterwards list those that it has imported."""
    for name in own_modules.pop(address, ()):
        sys.modules.pop(name, None)
    before, files = set(sys.modules), dict[str, str]()
    try:
        yield files
    finally:
        files |= _own_files(address, set(sys.modules) - before)
        own_modules[address] = list(files)


def _own_files(address: Address, imported: Iterable[str]) -> dict[str, str]:
    """Of the modules that a plugin imported, those of its own package or folder: their files."""
    package, folder = (
        address.location.partition(":")[0].partition(".")[0],
        Path(address.location).parent,
    )
    found = {}
    for name in imported:
        file, top = str(getattr(sys.modules[name], "__file__", "")), name.partition(".")[0]
        if address.kind == "file":
            own = file == address.location or file.startswith(str(folder / top))
        else:
            own = top == package
        if own and file.endswith((".py", ".ipynb")) and top != hooks.PROJECT:
            found[name] = file
    return found
