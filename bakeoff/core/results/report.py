"""What a report plugin provides."""

from collections.abc import Callable

from msgspec import Struct

from bakeoff.core.results.document import Document


class Report(Struct, frozen=True):
    """A way to show a result: `--format NAME`, or `--out` with one of the extensions."""

    name: str
    extensions: tuple[str, ...]  # lower case, with the dot
    render: Callable[[Document], str | bytes]
    # Given the datasets before any training, it raises InputError if it could not be drawn.
    check: Callable[[Document], None] | None = None
