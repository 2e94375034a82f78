"""What the result document says about each submission."""

from typing import Literal

from msgspec import Struct


class Position(Struct):
    epoch: int
    row: int | None


class Submission(Struct, kw_only=True):
    file: str
    verdict: Literal["match", "differs", "error", "timeout", "crashed", "interrupted"]
    first_difference: Position | None = None
    dataset: str | None = None  # where it differs or fails
    expected: list[float | None] | None = None  # bias first
    actual: list[float | None] | None = None
    compared: str | None = None  # what the submission exposed
    reason: str | None = None
