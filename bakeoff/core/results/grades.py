"""What the result document says about each submission."""

from typing import Literal, TypeAlias

from msgspec import Struct

Verdict: TypeAlias = Literal[
    "match", "variant", "differs", "error", "timeout", "crashed", "interrupted"
]
PASSING = ("match", "variant")


class Position(Struct):
    epoch: int
    row: int | None


class Judgement(Struct, kw_only=True):
    verdict: Verdict
    first_difference: Position | None = None
    dataset: str | None = None  # where it differs or fails
    expected: list[float | None] | None = None  # bias first
    actual: list[float | None] | None = None
    compared: str | None = None  # what the submission exposed
    reason: str | None = None
    working: dict[str, str] = {}  # the update at the first difference, as named sums
    hidden: bool = False  # students may not see that dataset
    points: float | None = None
    max_points: float | None = None


class Submission(Judgement, kw_only=True):
    """The finding that decides its verdict, with all its points."""

    file: str
    student: str | None = None
    id: str | None = None
    late: bool = False
    differences: list[str] = []  # the conventions in which it departs from the reference
    diagnosis: str | None = None  # the slip that gives its weights
    same_as: list[str] = []  # students whose code is the same but for names and comments
    checks: list[Judgement] = []  # one a dataset
