"""`@compiled` gives plain Python's answer, whatever has changed since it last compiled."""

import os
import subprocess
import sys
from pathlib import Path
from shutil import copytree, ignore_patterns

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bakeoff
from bakeoff import add_row, compiled, dot
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.machine import machine_code
from bakeoff.core.numeric.reads import fingerprint

SOURCE = """
import math
import numpy as np
from bakeoff import compiled

SCALE = {scale}
TABLE = np.array([1.0, {entry}])

def helper(value):
    return value * SCALE + {shift}

@compiled
def total(values, start=0.0, *, times=1):
    for value in values:
        start += helper(value) + TABLE[1] + math.floor(0.5)
    return start * times
"""
VALUES = np.arange(4.0)


def loaded(scale=2.0, entry=0.0, shift=0.0):
    space = {"__name__": "plugin"}
    exec(SOURCE.format(scale=scale, entry=entry, shift=shift), space)
    return space


@pytest.fixture(autouse=True)
def _compiling():
    with kernels.compiling():
        yield


def test_a_plugin_loaded_again_reuses_its_machine_code():
    first, second = (machine_code(loaded()["total"].py_func, [VALUES, 0.0, 1]) for _ in range(2))
    assert first is second is not None


@pytest.mark.parametrize("edit", [{"scale": 3.0}, {"entry": 1.0}, {"shift": 1.0}])
def test_an_edit_to_anything_that_it_reads_is_seen(edit):
    assert fingerprint(loaded(**edit)["total"].py_func) != fingerprint(loaded()["total"].py_func)


def test_a_global_that_changes_between_calls_is_seen():
    space = loaded()
    assert space["total"](VALUES) == 12
    space["SCALE"] = 3.0
    assert space["total"](VALUES, 1.0, times=2) == 38


def test_a_constant_of_another_module_is_seen(monkeypatch):
    settings = type(sys)("settings")
    shifted = compiled(lambda value: value + settings.SHIFT)
    for shift in (1.0, 2.0):
        settings.SHIFT = shift
        assert shifted(1.0) == 1 + shift


def test_what_machine_code_cannot_hold_runs_as_python():
    seen, digits = [], 2

    def factorial(n):
        return n * factorial(n - 1) if n else 1

    assert compiled(lambda value: seen.append(value))(1.0) is None and seen == [1.0]
    assert compiled(lambda values: values.append(2))(seen) is None and seen == [1.0, 2]
    assert compiled(lambda: 10**-digits)() == 0.01
    assert compiled(factorial)(25) == 15511210043330985984000000
    assert compiled(lambda value: value.hex())(1.0) == "0x1.0000000000000p+0"
    np.random.seed(0)
    assert compiled(lambda: np.random.rand())() == np.random.RandomState(0).rand()


def test_an_index_out_of_range_raises():
    with pytest.raises(IndexError):
        compiled(lambda values: values[4])(VALUES)


@compiled
def update_and_score(X, i, w):
    add_row(w, 0.5, X, i)
    return dot(X, i, w)


@pytest.mark.parametrize("change", [np.asarray, np.asfortranarray, np.float32, lambda X: X[::-1]])
def test_the_primitives_take_rows_of_any_layout(change):
    X = change(np.arange(57.0).reshape(3, 19))
    assert update_and_score(X, 1, np.zeros(20)) == 0.5 * (X[1] @ X[1] + 1)
    for i, size in [(3, 20), (-1, 20), (0, 19)]:
        with pytest.raises(IndexError):
            update_and_score(X, i, np.zeros(size))


def test_the_clock_stands_still_while_compiling():
    with kernels.clock.stopped():
        first, second = kernels.clock(), kernels.clock()
    assert first == second <= kernels.clock()


@given(st.integers(1, 40))
def test_scores_agree_with_numpy(width):
    X, w = np.random.default_rng(width).normal(size=(60, width)), np.linspace(-1, 2, width + 1)
    with kernels.compiling():
        fast = kernels.score(X, w)
    with kernels.compiling(False):
        assert fast.tolist() == kernels.score(X, w).tolist()
    assert fast == pytest.approx(X @ w[:-1] + w[-1])


SCORE = """
import numpy as np
from bakeoff.core.numeric import kernels, machine
with kernels.compiling():
    print(kernels.score(np.ones((1, 1)), np.ones(2))[0])
(code,) = machine._made.values()
print("loaded" if code.stats.cache_hits else "made")
"""


def test_the_cache_on_disk(tmp_path):
    package = tmp_path / "bakeoff"
    copytree(Path(bakeoff.__file__).parent, package, ignore=ignore_patterns("__pycache__"))
    cache = package / "core" / "numeric" / "__pycache__"
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA")}

    def run(**more):
        command, environment = [sys.executable, "-B", "-c", SCORE], inherited | more
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    cache.write_text("")  # a file, where the folder would be
    assert run(HOME=str(cache), XDG_CACHE_HOME=str(cache)) == ["2.0", "made"]
    cache.unlink()
    assert run() == ["2.0", "made"]
    for ending in ("nbc", "nbi"):
        (file,) = cache.glob(f"*.{ending}")
        file.write_bytes(file.read_bytes()[:40])
        assert run() == ["2.0", "made"]
    assert run() == ["2.0", "loaded"]
    helpers = package / "core" / "numeric" / "rows.py"
    helpers.write_text(helpers.read_text().replace("total + w[width]", "total - w[width]"))
    assert run() == ["0.0", "made"]
