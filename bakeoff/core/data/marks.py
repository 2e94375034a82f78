"""Settles each column's decimal mark: by the option, its own cells, or the other columns."""

from bakeoff.core.data.numerals import evident_mark, is_ambiguous
from bakeoff.core.data.table import Table, Texts


class Marks:
    def __init__(self, table: Table, option: str | None) -> None:
        self._table = table
        self._option = option
        written = table.written().items()
        self._own = {at: evident_mark(texts.spellings) for at, texts in written if not texts.exact}
        self._seen = {mark for mark in (table.decimal, *self._own.values()) if mark}
        self.of_file = next(iter(self._seen)) if len(self._seen) == 1 else None
        self.any_known = bool(option or self._seen)

    def of(self, position: int, known: str | None = None) -> str:
        """`known` is the mark that the column had in training."""
        return self._settled(position) or known or "."

    def doubtful(self, position: int) -> str | None:
        """A cell that is one number under each mark, if nothing says which is meant."""
        column = self._table.columns[position]
        if not isinstance(column, Texts) or self._settled(position):
            return None
        doubts_points = self._table.points_may_group or bool(self._seen)
        suspects = (spelling for spelling in column.spellings if doubts_points or "," in spelling)
        return next(filter(is_ambiguous, suspects), None)

    def _settled(self, position: int) -> str | None:
        return self._option or self._own.get(position) or self.of_file
