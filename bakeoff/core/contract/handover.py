"""What a learner's source shows about how it uses `online`."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

SPELLINGS = ("online", "bakeoff.online")


def hands_rows_to_online(function: Callable[..., Any]) -> bool:
    """Whether it does nothing else with X, and so takes sparse rows as `online` does."""

    def rows_given(node: ast.AST) -> list[ast.expr]:
        is_online = isinstance(node, ast.Call) and ast.unparse(node.func) in SPELLINGS
        return getattr(node, "args", [])[1:2] if is_online else []

    return _is_used_only(function, 0, rows_given)


def yields_from_online(function: Callable[..., Any]) -> bool:
    """Whether its epochs go only into calls that it yields from, so that it sees no step."""

    def delegated(node: ast.AST) -> list[ast.expr]:
        is_delegation = isinstance(node, ast.YieldFrom | ast.Return)
        call = getattr(node, "value", None) if is_delegation else None
        return call.args if isinstance(call, ast.Call) else []

    return _is_used_only(function, 2, delegated)


def _is_used_only(function: Any, index: int, places: Callable[[ast.AST], list[ast.expr]]) -> bool:
    """Whether a parameter appears nowhere but in the given places. Without source, it may."""
    code = getattr(function, "__code__", None)
    if code is None or "online" not in code.co_names or index >= code.co_argcount:
        return False
    nodes = list(_nodes(code))
    allowed = {place for node in nodes for place in places(node)}
    name = code.co_varnames[index]
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == name}
    return bool(uses) and uses <= allowed


def _nodes(code: Any) -> Iterator[ast.AST]:
    try:
        return ast.walk(ast.parse(textwrap.dedent(inspect.getsource(code))))
    except (OSError, SyntaxError):
        return iter(())
