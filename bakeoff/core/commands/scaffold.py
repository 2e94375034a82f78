"""`new`: writes a working learner, alone or as an installable project."""

import keyword
import re
import sys
from pathlib import Path
from string import Template

from bakeoff.core.contract.errors import InputError
from bakeoff.core.registry.registry import built_in

TEMPLATES = Path(__file__).with_name("templates")
USED_IN_TEMPLATES = (
    *("bakeoff", "numpy", "np", "learner", "online", "update"),
    *("pytest", "checks", "check", "all"),
)


def scaffold(name: str, *, package: bool) -> list[Path]:
    """The files written."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise InputError(f"'{name}' cannot name a learner; use letters, digits and hyphens")
    function, spec = name.replace("-", "_"), name.replace("_", "-")
    taken = (*USED_IN_TEMPLATES, *sys.stdlib_module_names)
    if keyword.iskeyword(function) or function in taken:
        raise InputError(f"'{name}' means something else in Python or bakeoff; try my-{spec}")
    if any(learner.profile.name == spec for learner in built_in().learners):
        raise InputError(f"'{spec}' is a built-in learner; try my-{spec}")
    files = {Path(f"{name}.py"): "learner.py"}
    if package:
        files = {
            Path(name, f"{function}.py"): "learner.py",
            Path(name, "pyproject.toml"): "pyproject.toml",
            Path(name, "README.md"): "README.md",
            Path(name, "tests", f"test_{function}.py"): "test.py",
        }
    top = Path(next(iter(files)).parts[0])
    if top.exists() or top.is_symlink():
        raise InputError(f"{top} already exists; choose another name")
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        text = Template((TEMPLATES / f"{template}.txt").read_text(encoding="utf-8"))
        with path.open("x", encoding="utf-8") as file:
            file.write(text.substitute(function=function, name=spec))
    return list(files)
