"""Any scikit-learn classifier, as `sklearn.NAME`."""

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.estimators import estimator_learner

PREFIX = "sklearn."


def find_guest(name: str) -> Learner | None:
    if not name.startswith(PREFIX):
        return None
    try:
        from sklearn.utils import all_estimators
    except ModuleNotFoundError:
        raise InputError(f"{name} needs scikit-learn: pip install scikit-learn") from None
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
