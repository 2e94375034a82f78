"""`inspect`: how the data was read, what the audit finds, and whether a line can separate it."""

import numpy as np

from bakeoff.core.commands.session import Session
from bakeoff.core.fit.geometry import add_views
from bakeoff.core.results.document import Document
from bakeoff.core.study.contest import audited
from bakeoff.core.study.summary import add_separability, exact_columns


def inspect_data(session: Session) -> Document:
    summaries, supplies, options = [], session.supplies(), session.options
    for name in supplies.names:
        data, summary, _ = audited(supplies.take(name, need_two_classes=False), options)
        summary.columns = exact_columns(data)
        add_views(summary, data, np.arange(0), options, is_drawn=False)
        summary.plane = None
        add_separability(summary, data, None)
        summaries.append(summary)
    return session.finished(session.document("inspect", summaries))
