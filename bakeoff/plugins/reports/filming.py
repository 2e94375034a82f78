"""Whether a GIF can be drawn, known before any training and without matplotlib."""

from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.results.document import DataSummary, Document

NO_TRACE = "a GIF shows a trace, and this run has none; use `train` with --trace"


def check(document: Document) -> None:
    """Needs only the settings and the datasets."""
    if not (document.settings.trace and document.datasets):
        raise InputError(NO_TRACE)
    check_data(document.datasets[0])


def check_data(data: DataSummary) -> None:
    if not len(data.features) == len(data.inputs) == 2:
        raise InputError(
            f"a GIF needs exactly two numeric features, and {data.name} has "
            f"{counted(len(data.inputs), 'input')}; choose two with --features"
        )
