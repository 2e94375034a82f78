"""Where a submission runs: in a folder of its own, within limits, and repeatably."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bakeoff.core.contract.models import ContractError

MEGABYTE = 1 << 20
LARGEST_FILE = 256 * MEGABYTE


@contextmanager
def inside(folder: Path, megabytes: int | None) -> Iterator[None]:
    """Afterwards this process has none of the folder's modules."""
    path, real = list(sys.path), np.random.default_rng

    def default_rng(seed: Any = None) -> np.random.Generator:
        """Its start can be found only if it is the same each time."""
        return real(np.random.randint(2**31) if seed is None else seed)

    np.random.default_rng = default_rng
    try:
        with chdir(folder), np.errstate(all="ignore"), _limited(megabytes):
            yield
    except MemoryError as error:
        limit = f"over {megabytes:,} MB of" if megabytes else "too much"
        raise ContractError(f"it needs {limit} memory").with_traceback(
            error.__traceback__
        ) from None
    finally:
        sys.path[:], np.random.default_rng = path, real
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
                del sys.modules[name]


def _limited(megabytes: int | None) -> ExitStack:
    undo = ExitStack()
    if megabytes and sys.platform != "win32":
        import resource

        sizes = {resource.RLIMIT_DATA: megabytes * MEGABYTE, resource.RLIMIT_FSIZE: LARGEST_FILE}
        for kind, size in sizes.items():
            soft, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (size if soft < 0 else min(size, soft), hard))
            undo.callback(resource.setrlimit, kind, (soft, hard))
    return undo
