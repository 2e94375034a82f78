"""Reads a script: which of its statements a definition needs, and what that definition uses."""

import ast
import symtable
import sys
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from msgspec import Struct

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Script(Struct):
    """Kept among the globals of a file that was run a statement at a time."""

    tree: ast.Module
    failures: dict[str, BaseException] = {}  # a name -> why the statement that sets it failed
    first_failure: BaseException | None = None
    broken: BaseException | None = None  # why a definition, or a notebook's cell, did not load


def script_of(namespace: Mapping[str, Any]) -> Script | None:
    return namespace.get("__script__")


def globals_of(thing: Any) -> dict[str, Any]:
    return getattr(sys.modules.get(thing.__module__), "__dict__", {})


def code_of(thing: Any) -> list[ast.AST]:
    """Every node of a script's class or function, and of those that it names."""
    things, nodes = [thing], list[ast.AST]()
    for each in things:
        namespace = globals_of(each)
        script = script_of(namespace)
        for statement in script.tree.body if script else ():
            if each.__name__ in names_set(statement):
                nodes += ast.walk(statement)
        for name in sorted({node.id for node in nodes if isinstance(node, ast.Name)}):
            used: Any = namespace.get(name)
            if issubclass(type(used), type | FunctionType) and used not in things:
                things.append(used)
    return nodes


def has_while(code: list[ast.AST]) -> bool:
    return any(isinstance(node, ast.While) for node in code)


def imports_of(tree: ast.AST) -> set[str]:
    """The first part of each module's name."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            found.add(node.module)
        elif isinstance(node, IMPORTS):
            found |= {alias.name for alias in node.names}
    return {name.partition(".")[0] for name in found}


def names_set(statement: ast.AST) -> set[str]:
    """The names that it binds, or whose objects it may change: `a = 1`, `a[0] = 1`, `a.f()`."""
    found = set()
    for node in _outside_definitions(statement):
        target: ast.AST | None = None
        if isinstance(node, DEFINITIONS):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            target = node
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = getattr(node.value.func, "value", None)
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            found.add(target.id)
    return found


def needed(statements: list[ast.stmt], *, is_imported: bool) -> list[ast.stmt]:
    """The imports, the definitions, and whatever sets a name that those read.

    Of a file that another imports, any assignment may be needed too.
    """
    always = (*DEFINITIONS, *IMPORTS, ast.Raise)  # a notebook's broken cell is a raise
    sets = {each: names_set(each) for each in statements}
    new = [s for s in statements if any(isinstance(n, always) for n in _outside_definitions(s))]
    new += [s for s in statements if is_imported and isinstance(s, ast.Assign | ast.AnnAssign)]
    kept, wanted = set[ast.stmt](), {"sys", *(s.name for s in new if isinstance(s, DEFINITIONS))}
    while new:
        kept.update(new)
        for each in new:
            wanted.update(_globals_read(symtable.symtable(ast.unparse(each), "", "exec")))
        new = [each for each in statements if each not in kept and sets[each] & wanted]
    return [each for each in statements if each in kept]


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from _outside_definitions(child)


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced())
    for inner in scope.get_children():
        yield from _globals_read(inner)
