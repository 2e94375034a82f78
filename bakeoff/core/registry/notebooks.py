"""A Jupyter notebook as one Python file."""

import ast
import re
import warnings
from pathlib import Path

from bakeoff.core.contract.models import ContractError
from bakeoff.core.registry.outdated import syntax_problem

# %matplotlib inline, !pip install, files = !ls, np.dot?
_MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-zA-Z]|![^=]|\w+ *= *[!%]|[\w.]+\?+$).*", re.MULTILINE)


def notebook_source(path: Path) -> str:
    """Its code cells in order. A cell that is not Python becomes a line that says why."""
    import nbformat

    try:
        with warnings.catch_warnings(action="ignore"):
            cells = nbformat.reads(path.read_text("utf-8-sig"), as_version=4).cells
        sources = [cell.source for cell in cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises whatever a damaged file happens to cause
        raise ContractError(f"{path.name} is damaged, or not a notebook") from None
    return "\n".join(_python(source, number) for number, source in enumerate(sources, 1))


def _python(cell: str, number: int) -> str:
    for source in (cell, _MAGIC.sub(r"\1pass", cell)):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(source, f"code cell {number}")
            return source
        except SyntaxError as error:
            problem = syntax_problem(error)
    return f"raise SyntaxError({problem!r})"
