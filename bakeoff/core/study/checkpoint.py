"""`--checkpoint`: each finished task's outcome, in a file named by the task's key."""

import hashlib
import io
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.overwriting import check_outputs
from bakeoff.core.results.storage import write_atomically
from bakeoff.core.study.tasks import Outcome, Task

DIGEST_BYTES = 32


class Checkpoint:
    """Entries are plain data, never pickles, so opening a folder runs nothing."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep a checkpoint in {folder}: {error.strerror}") from None
        check_outputs([self.folder / "entry"], ())

    @staticmethod
    def key_of(task: Task, metric_code: str) -> str:
        """It changes with whatever the outcome depends on, and with nothing else."""
        spec, split = task.spec, task.split
        uses_sklearn = spec.profile.estimator or task.options.transform or task.has_words
        libraries = ["bakeoff", "numpy", *(("scikit-learn", "scipy") if uses_sklearn else ())]
        about = (
            (task.fingerprint, split.index, split.digest),
            [_learner(each) for each in (spec, *spec.candidates)],
            (
                task.options,
                task.criterion.positive,
                metric_code if spec.candidates or task.explained else "",
            ),
            (task.plane and task.plane.points, task.keep, task.explained),
            list(map(_version, libraries)),
        )
        return hashlib.sha256(msgspec.json.encode(about)).hexdigest()

    def read(self, key: str) -> Outcome | None:
        """None if the entry is missing or damaged."""
        try:
            content = (self.folder / key).read_bytes()
            body = content[DIGEST_BYTES:]
            if _seal(key, body) != content[:DIGEST_BYTES]:
                return None
            return msgspec.msgpack.decode(body, type=Outcome, dec_hook=_unpacked)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def write(self, key: str, outcome: Outcome) -> None:
        body = msgspec.msgpack.encode(outcome, enc_hook=_packed)
        write_atomically(self.folder / key, _seal(key, body) + body)


def _learner(spec: LearnerSpec) -> tuple[object, ...]:
    arguments = repr(sorted(spec.arguments.items()))
    return spec.address.kind, spec.profile.name, spec.member, spec.code, arguments


_version = cache(version)


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    file = io.BytesIO()
    np.save(file, value, allow_pickle=False)
    return file.getvalue()


def _unpacked(_: type, content: bytes) -> Any:
    return np.load(io.BytesIO(content), allow_pickle=False)
