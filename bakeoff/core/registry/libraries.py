"""A library's classifier, by its name."""

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.estimators import estimator_learner

PREFIX = "sklearn."


def library_learner(name: str) -> Learner | None:
    if not name.startswith(PREFIX):
        return None
    from sklearn.utils import all_estimators

    classifiers = {PREFIX + key: kind for key, kind in all_estimators("classifier")}
    kind = classifiers.get(PREFIX + name.rpartition(".")[2])
    if kind is None:
        raise unknown("learner", name, classifiers)
    try:
        return estimator_learner(kind(), name)
    except TypeError:
        raise InputError(
            f"{name} wraps other estimators; build it in Python and pass it to bakeoff.compare"
        ) from None
