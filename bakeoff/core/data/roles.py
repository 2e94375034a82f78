"""The columns that the options name."""

from dataclasses import dataclass

from bakeoff.core.data.table import Table
from bakeoff.core.results.options import Options


@dataclass(frozen=True)
class Roles:
    """Positions among the table's columns."""

    target: int | None
    groups: int | None
    time: int | None
    chosen: list[int]  # by --features, in its order
    categorical: set[int]
    flags: dict[int, str]  # the option that decides a column's use, so that it is not the label

    @classmethod
    def of(cls, table: Table, options: Options) -> "Roles":
        target, groups, time = (
            None if name is None else table.find(name)
            for name in (options.target, options.groups, options.time)
        )
        chosen = list(dict.fromkeys(map(table.find, options.features)))
        flags = {
            at: flag for at, flag in ((groups, "--groups"), (time, "--time")) if at is not None
        }
        flags |= dict.fromkeys(chosen, "--features")
        flags |= dict.fromkeys(map(table.find, options.drop), "--drop")
        categorical = set(map(table.find, options.categorical))
        return cls(
            table.label if target is None else target, groups, time, chosen, categorical, flags
        )

    def reason_to_drop(self, position: int) -> str | None:
        flag = self.flags.get(position)
        if flag is None:
            return "not in --features" if self.chosen else None
        return None if flag == "--features" else f"named in {flag}"
