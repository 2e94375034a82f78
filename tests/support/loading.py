"""Loads text as a small file is loaded, or in blocks as a large one is."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from bakeoff.core.data import reading, source
from bakeoff.core.data.building import build_dataset
from bakeoff.core.results.options import Options
from bakeoff.plugins.formats import FORMATS, delimited, large

ROWS = "".join(f"{i * 7 % 11}.5,{i * 3 % 7}.25,{'ab'[i % 2]}\n" for i in range(12))
HEADER = "p,q,kind\n"
any_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def load(content, **settings):
    Path("data").write_bytes(content if isinstance(content, bytes) else content.encode())
    options = Options(**settings)
    return build_dataset(read_file("data", options), options)


@contextmanager
def in_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "LARGE_BYTES", 0)
        patch.setattr(source, "HEAD_LINES", 10)
        patch.setattr(source, "HEAD_BYTES", 1)
        patch.setattr(large, "BLOCK_BYTES", 150)
        patch.setattr(large, "COLUMN_BYTES", 0)
        yield


def load_in_blocks(content, **settings):
    with in_blocks():
        return load(content, **settings)


def read_file(path, options, like=None, **more):
    return reading.read_file(path, lambda _: FORMATS, options, like, **more)
