"""A learner as plain data."""

from typing import Any

from msgspec import Struct

from bakeoff.core.contract.learner import Learner, Profile
from bakeoff.core.contract.parameters import RATE_NAMES
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.loading import load


class LearnerSpec(Struct, frozen=True):
    """Where a learner is, what it takes, and its parameters' values: a row of the table."""

    label: str
    address: Address
    member: int  # among its plugin's learners
    profile: Profile
    code: str = ""  # a digest of its plugin's code
    arguments: dict[str, Any] = {}
    optional: bool = False  # it came with a group such as `-l all`, and may be left out
    sweep_of: str | None = None  # its label before a sweep's values were added
    swept: dict[str, str] = {}
    failure: Failure | None = None  # why its plugin did not load
    candidates: list["LearnerSpec"] = []  # its variants, among which tuning chooses

    def load(self) -> Learner:
        return load(self.address).learners[self.member]

    def value(self, parameter: str) -> Any:
        return self.arguments.get(parameter, self.profile.parameters[parameter].default)

    @property
    def fits(self) -> int:
        """The most that one task of it makes: tuning halves the candidates after each fold."""
        return 1 + (2 * len(self.candidates) + 8 if self.candidates else 0)

    @property
    def rate_name(self) -> str | None:
        return next((name for name in RATE_NAMES if name in self.profile.parameters), None)


def broken(label: str, address: Address, failure: Failure) -> LearnerSpec:
    """The row of a learner that could not be loaded."""
    return LearnerSpec(label, address, 0, Profile(label, "", {}), failure=failure)
