"""What can be told from a student's code without running it."""

import ast
import hashlib
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from bakeoff.core.contract.models import ContractError
from bakeoff.core.registry.names import means
from bakeoff.core.registry.notebooks import notebook_source
from bakeoff.core.registry.scripts import DEFINITIONS, imports_of

CODE = (".py", ".ipynb")
LARGEST_CODE = 2 << 20
NAMING = ("id", "arg", "name", "asname", "attr")


def source_of(path: Path) -> str | None:
    """A notebook's code. None for any other file, and for a damaged notebook."""
    return _notebook(path, path.stat().st_mtime_ns) if path.suffix == ".ipynb" else None


@lru_cache(maxsize=512)
def _notebook(path: Path, _changed: int) -> str | None:
    try:
        return notebook_source(path)
    except ContractError:
        return None


def tree_of(path: Path) -> ast.Module:
    """Empty if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            text = source_of(path) if path.suffix == ".ipynb" else file.read(LARGEST_CODE)
            return ast.parse(text or "")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def trains(tree: ast.Module) -> bool:
    return any(isinstance(node, DEFINITIONS) and means(node.name, "fit") for node in ast.walk(tree))


def mentions(tree: ast.Module) -> set[str]:
    """The files and folders beside it that it may import or read."""
    texts = (n.value for n in ast.walk(tree) if isinstance(n, ast.Constant))
    paths = {text.removeprefix("./").partition("/")[0] for text in texts if isinstance(text, str)}
    return paths | {name + ending for name in imports_of(tree) for ending in ("", ".py")}


def fingerprint(paths: Iterable[Path]) -> str | None:
    """Equal for code that differs only in its names, comments, docstrings and layout."""
    digests = sorted(_shape(tree) for tree in map(tree_of, paths) if tree.body)
    return " ".join(digests) or None


def _shape(tree: ast.Module) -> str:
    nodes, numbers, tokens = list(ast.walk(tree)), dict[str, int](), list[object]()
    # What it calls of a library, such as np.dot, is no name of its own.
    given = {getattr(n, f, None) for n in nodes for f in NAMING if _gives_a_name(n)}
    for node in nodes:
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not _is_docstring(each)]
    for node in ast.walk(tree):
        tokens.append(type(node).__name__)
        for field, value in ast.iter_fields(node):
            if field in NAMING and value in given:
                tokens.append(numbers.setdefault(value, len(numbers)))
            elif not isinstance(value, ast.AST):
                tokens.append(len(value) if isinstance(value, list) else value)
    return hashlib.sha256(repr(tokens).encode()).hexdigest()


def _gives_a_name(node: ast.AST) -> bool:
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
    return is_stored or isinstance(node, (*DEFINITIONS, ast.arg, ast.alias))


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
