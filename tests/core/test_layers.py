"""Imports run one way, and a class's name means one thing."""

import ast
import graphlib
from collections import Counter

from support.running import ROOT

LAYERS = "numeric contract results data stats registry fit study grade commands".split()  # noqa: SIM905
TREES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        file.read_text(encoding="utf-8")
    )
    for file in (ROOT / "bakeoff").rglob("*.py")
}


def imports(module):
    """Those inside functions and for type checkers too."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, module
            members = {f"{node.module}.{alias.name}" for alias in node.names}
            found |= {name if name in TREES else node.module for name in members}
    return found


def test_each_layer_imports_only_those_before_it():
    assert {module.split(".")[2] for module in TREES if ".core." in module} == set(LAYERS)
    for module in (module for module in TREES if ".core." in module):
        allowed = LAYERS[: LAYERS.index(module.split(".")[2]) + 1]
        for name in imports(module):
            parts = name.split(".")
            assert parts[0] not in ("rich", "matplotlib", "typer"), (module, name)
            if parts[0] == "bakeoff":
                assert parts[1:2] == ["core"] and parts[2] in allowed, (module, name)


def test_no_modules_import_each_other():
    graph = {module: imports(module) & TREES.keys() for module in TREES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


def test_built_in_learners_import_only_public_names():
    learners = [module for module in TREES if module.startswith("bakeoff.plugins.learners")]
    assert learners and not [
        n for m in learners for n in imports(m) if n.startswith("bakeoff.core")
    ]


def test_no_two_classes_share_a_name():
    nodes = (node for tree in TREES.values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []
