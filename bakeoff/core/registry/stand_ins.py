"""What a submission gets for an import that it will probably never use."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, Self

PLOTTING = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "IPython")
SLOW_IMPORTS = ("pandas", "sklearn", "scipy", "torch", "tensorflow", "keras", "mlxtend")


def stand_in(package: str, names: Sequence[str], load: Callable[[], Any]) -> Any:
    """For `import package` or, with `names`, for `from package import names`."""
    load = partial(_unwatched, load)
    if "*" in names or package not in PLOTTING + SLOW_IMPORTS:
        return load()
    if package in PLOTTING:
        return Blank()
    parts = {name: Deferred(partial(lambda name: getattr(load(), name), name)) for name in names}
    return SimpleNamespace(**parts) if parts else Deferred(load)


def _unwatched(load: Callable[[], Any]) -> Any:
    """A submission's lines and calls may be counted, which would make an import take long."""
    trace, profile = sys.gettrace(), sys.getprofile()
    sys.settrace(None)
    sys.setprofile(None)
    try:
        return load()
    finally:
        sys.settrace(trace)
        sys.setprofile(profile)


class Deferred:
    """A module, or a name from one, that is imported when it is first used."""

    def __init__(self, load: Callable[[], Any]) -> None:
        self._load = load

    @cached_property
    def _thing(self) -> Any:
        return self._load()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._thing, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._thing(*args, **kwargs)

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (self._thing,)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._thing)


class Blank:
    """Stands for a plotting library: anything may be asked of it, and nothing happens."""

    def __call__(self, *_: Any, **__: Any) -> Self:
        return self

    __getattr__ = __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Self]:
        return iter((self, self))  # figure, axes = plt.subplots()
