"""Tells code that was written for Python 2 or an old NumPy from code that is wrong."""

import re

_PYTHON_2_SYNTAX = re.compile(
    r"Missing parentheses in call|multiple exception types must be|parameters cannot be parenth"
)
_NUMPY_LACKS = re.compile(r"(?:module 'numpy' has no attribute '|`np\.)(\w+)")
PYTHON_2_NAMES = {"xrange": "range", "raw_input": "input", "unicode": "str", "long": "int"}
REMOVED_FROM_NUMPY = {
    **{name: name for name in ("float", "int", "object", "str", "complex")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    "NINF": "-np.inf",
    "NaN": "np.nan",
    "float_": "np.float64",
    "mat": "np.asmatrix",
    "asfarray": "np.asarray",
    "asscalar": "the array's item()",
    "product": "np.prod",
    "alltrue": "np.all",
    "round_": "np.round",
}


def syntax_problem(error: SyntaxError) -> str:
    is_old = _PYTHON_2_SYNTAX.search(str(error))
    return f"it is written in Python 2, and needs to be Python 3: {error}" if is_old else str(error)


def outdated(error: BaseException) -> str | None:
    """What to tell the author, if age is the cause of this error."""
    name, text = getattr(error, "name", None), str(error)
    if isinstance(error, NameError) and name in PYTHON_2_NAMES:
        return f"{name} is Python 2; Python 3 calls it {PYTHON_2_NAMES[name]}"
    if isinstance(error, AttributeError):
        name = found[1] if (found := _NUMPY_LACKS.match(text)) else None
    if name in REMOVED_FROM_NUMPY and isinstance(error, AttributeError | NameError):
        return f"np.{name} has been removed from NumPy; write {REMOVED_FROM_NUMPY[name]}"
    if isinstance(error, SyntaxError) and text != syntax_problem(error):
        return None if "Python 2" in text else syntax_problem(error)
    return None
