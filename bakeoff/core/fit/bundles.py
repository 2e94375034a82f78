"""Other people's objects within a model file: through skops where it can, else as a pickle."""

import io
import os
import pickle
import pkgutil
import platform
import site
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal
from zipfile import ZIP_DEFLATED

from msgspec import Struct

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.contract.hooks import PROJECT
from bakeoff.core.fit.vetting import VETTED, vet
from bakeoff.core.numeric.machine import compiled
from bakeoff.core.registry.anatomy import library_of
from bakeoff.core.registry.libraries import SKLEARN, distribution_of, not_installed, top_of

PYTHON = "python"
STABLE = {"builtins", "numpy", "scipy", "cloudpickle", PROJECT}  # their pickles outlast a release


class Bundle(Struct):
    encoding: Literal["skops", "pickle"]
    needs_trust: bool  # for the reader's eye; loading finds out for itself
    versions: dict[str, str]  # by module
    content: bytes


def pack(objects: list[Any]) -> Bundle:
    if all(library_of(thing) == SKLEARN for thing in objects):
        import skops.io

        with suppress(Exception):  # it holds something that skops cannot write
            content = skops.io.dumps(objects, compression=ZIP_DEFLATED, compresslevel=1)
            unknown = skops.io.get_untrusted_types(data=content)
            if all(top_of(name) in (SKLEARN, "numpy", "scipy") for name in unknown):
                versions = {SKLEARN: _version(SKLEARN)}
                return Bundle("skops", not VETTED.issuperset(unknown), versions, content)
    with suppress(Exception), _own_code_by_value():
        return _pickled(objects)
    return _pickled(objects)


def unpack(bundle: Bundle, path: str, trust: bool) -> list[Any]:
    """Without `trust`, nothing that the file names is imported or run, beyond a fixed list."""
    if bundle.encoding == "pickle":
        if not trust:
            raise _distrust(path, "code")
        for module, version in bundle.versions.items():
            _require_version(path, module, version)
        try:
            return list(_Unpickler(io.BytesIO(zlib.decompress(bundle.content))).load())
        except ModuleNotFoundError as error:
            raise not_installed(path, top_of(error.name or "")) from None
    import skops.io

    _require_version(path, SKLEARN, bundle.versions[SKLEARN])
    unknown = skops.io.get_untrusted_types(data=bundle.content)
    if not (trust or VETTED.issuperset(unknown)):
        names = listed(name.rpartition(".")[2] for name in unknown if name not in VETTED)
        raise _distrust(path, f"objects that cannot be checked ({names})")
    objects = list(skops.io.loads(bundle.content, trusted=unknown))
    vet(objects)
    return objects


def _distrust(path: str, what: str) -> InputError:
    return InputError(
        f"{path} holds {what}, so loading it can do anything that you can; "
        "if you trust whoever made it, add --trust"
    )


def _version(module: str) -> str:
    if module == PYTHON:
        return platform.python_version()
    return str(getattr(import_module(module), "__version__", ""))


def _require_version(path: str, module: str, saved: str) -> None:
    """A release may change what an object's fields mean, and nothing would fail to show it."""
    name = distribution_of(module)
    try:
        ours = _version(module)
    except ModuleNotFoundError:
        raise not_installed(path, module) from None
    if ours.split(".")[:2] != saved.split(".")[:2]:
        cure = "use that Python" if module == PYTHON else f"run: pip install {name}=={saved}"
        raise InputError(
            f"{path} was saved with {name} {saved}, and this is {ours}; train it again, or {cure}"
        )


def _pickled(objects: list[Any]) -> Bundle:
    import cloudpickle

    homes, modules = (f"{Path.home()}{os.sep}", f"{Path.home()}/"), set[str]()

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> str | None:
            """Our own classes by their public names, and paths without the home folder."""
            if type(thing) is str and thing.startswith(homes):
                return f"~{thing.removeprefix(str(Path.home()))}"
            if isinstance(thing, CodeType):
                modules.add(PYTHON)
            elif isinstance(thing, type | FunctionType):
                modules.add(top := top_of(str(thing.__module__)))
                name = thing.__name__
                if top == PROJECT and getattr(sys.modules[top], name, None) is thing:
                    return f"{PROJECT}:{name}"
            return None

        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, FunctionType) and thing.__globals__ is compiled.__globals__:
                return (compiled, (thing.py_func,)) if hasattr(thing, "py_func") else NotImplemented
            return super().reducer_override(thing)

    Pickler(file := io.BytesIO()).dump(objects)
    libraries = modules - STABLE - sys.stdlib_module_names - {m.__name__ for m in _own_modules()}
    found = {m: _version(m) for m in sorted(libraries) if m == PYTHON or m in sys.modules}
    versions = {module: version for module, version in found.items() if version}
    return Bundle("pickle", True, versions, zlib.compress(file.getvalue(), 1))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return f"{Path.home()}{name[1:]}" if name.startswith("~") else pkgutil.resolve_name(name)


def _own_modules() -> list[ModuleType]:
    """The user's own files, which another machine will lack."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    files = {
        m: str(vars(m).get("__file__"))
        for m in sys.modules.copy().values()
        if type(m) is ModuleType
    }
    return [
        module
        for module, file in files.items()
        if file.endswith((".py", ".ipynb")) and not file.startswith(tuple(folders))
        if top_of(module.__name__) != PROJECT and sys.modules.get(module.__name__) is module
    ]


@contextmanager
def _own_code_by_value() -> Iterator[None]:
    import cloudpickle

    already = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _own_modules() if module.__name__ not in already]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
