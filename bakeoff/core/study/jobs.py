"""Makes a learner ready to train on a split: its code loaded, its rows prepared and balanced."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from bakeoff.core.fit.balancing import method_for
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.preparation import needs_of
from bakeoff.core.numeric.orders import LEARNER
from bakeoff.core.registry.plain_classes import seeded
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.options import Options
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.splitters import Split

_global_generators = threading.RLock()


@contextmanager
def job_on(
    shelf: Shelf, split: Split, spec: LearnerSpec, options: Options, cancel: threading.Event | None
) -> Iterator[Job]:
    needs, most = needs_of(spec.profile, shelf.data, options), spec.profile.max_rows
    fold = plain = shelf.fold(split, options, needs)
    arguments, shift = spec.arguments, None
    if options.balance == "on":
        method, arguments = method_for(spec.profile, arguments)
        if method == "repeats":
            key = ("balanced", options, needs, most)
            fold = shelf.once(split, key, lambda: plain.balanced(most, options.seed))
        if method != "none":
            shift = (np.bincount(plain.y, minlength=plain.classes) / len(plain.y)).tolist()
    seed, trusted = (options.seed, split.index), spec.address.trusted
    # Other people's code may draw from the global generators, even as it is loaded.
    with ExitStack() as stack:
        if not trusted:
            stack.enter_context(_global_generators)
            stack.enter_context(seeded((LEARNER, *seed)))
        yield Job(spec.load(), arguments, fold, options, seed, cancel, shift)
