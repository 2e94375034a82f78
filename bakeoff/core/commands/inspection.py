"""`inspect`: how the data was read, and whether a line can separate it."""

import numpy as np

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.fit.geometry import Sample
from bakeoff.core.fit.preparation import category_counts, prepare
from bakeoff.core.results.document import Document
from bakeoff.core.stats import separability
from bakeoff.core.study.sources import open_supply
from bakeoff.core.study.summary import summarise


def inspect_data(session: Session) -> Document:
    if not session.options.data:
        raise InputError("name the data to inspect, such as a file or iris")
    summaries = []
    for name in session.options.data:
        data = open_supply(name, session.options, session.registry, need_two_classes=False).data
        summary = summarise(data)
        summary.scatter = Sample(data, np.arange(0)).scatter()
        if len(summary.classes) == 2:
            inputs = data.X
            if not separability.is_too_large(inputs):
                inputs = prepare(inputs, category_counts(data.schema.features), "none")[1]
            separability.examine(summary, inputs, inputs, data.y)
        summaries.append(summary)
    return session.finished(session.document("inspect", summaries))
