"""Has a plugin's own modules run again each time that it is loaded."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bakeoff.core.contract import hooks
from bakeoff.core.registry.address import Address

own_modules: dict[Address, list[str]] = {}
_folders: set[str] = set()  # those that are on the import path only for a plugin's sake


def import_from(folder: Path) -> None:
    """After the libraries, but before other plugins' folders, which may use the same names."""
    if str(folder) in sys.path and str(folder) not in _folders:
        return
    _folders.add(str(folder))
    others = _folders - {str(folder)}
    behind = [place for place in sys.path if place in others]
    sys.path[:] = [*(place for place in sys.path if place not in _folders), str(folder), *behind]
    for top in {path.stem for path in folder.iterdir()} & sys.modules.keys() if others else ():
        file = str(getattr(sys.modules[top], "__file__", ""))
        if file.startswith(tuple(str(Path(other, top)) for other in others)):
            for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                del sys.modules[name]


@contextmanager
def afresh(address: Address) -> Iterator[dict[str, str]]:
    """Forget the plugin's own modules, and afterwards list those that it has imported."""
    for name in own_modules.pop(address, ()):
        sys.modules.pop(name, None)
    before, files = sys.modules.copy(), dict[str, str]()
    try:
        yield files
    finally:
        new = [name for name, now in sys.modules.copy().items() if now is not before.get(name)]
        files |= _own_files(address, new)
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
