"""`--transform`: new features from the inputs, fitted on the training rows."""

from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.parameters import Parameter, bind, parse_spec
from bakeoff.core.data.limits import check_size
from bakeoff.core.fit.encoding import compact
from bakeoff.core.fit.scaling import scaled, scaling_of
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.registry.faults import explain
from bakeoff.core.registry.hushing import hushed
from bakeoff.core.registry.libraries import resolve_class

SHORT_NAMES = {
    "polynomial": ("sklearn.preprocessing.PolynomialFeatures", {"include_bias": False}),
    "pca": ("sklearn.decomposition.PCA", {}),
}


class Stage(Struct, frozen=True):
    """A fitted transformer, with the scaling that comes before it."""

    offset: list[float]
    factor: list[float]
    transformer: Any

    def apply(self, inputs: Any) -> Any:
        made = self.transformer.transform(scaled(inputs, self.offset, self.factor))
        return compact(made) if hasattr(made, "tocsr") else np.array(made, np.float64, order="C")

    def names(self, given: list[str], width: int) -> list[str]:
        try:
            return [str(name) for name in self.transformer.get_feature_names_out(given)]
        except AttributeError:
            return [f"{type(self.transformer).__name__.lower()}{n}" for n in range(width)]


@cache
def transformer_for(text: str) -> Any:
    """Unfitted, from `NAME:key=value,...`."""
    name, settings = parse_spec(text)
    path, usual = SHORT_NAMES.get(name.lower(), (name, {}))
    if "." not in path:
        raise InputError(
            f"unknown transform '{name}'; choose from {', '.join(SHORT_NAMES)}, or an import path"
        )
    kind = resolve_class(path, ("fit", "transform", "get_params"))
    try:
        template = kind(**usual)
    except TypeError:
        raise InputError(f"{name} wraps other estimators; give a Pipeline in Python") from None
    known = dict.fromkeys(template.get_params(), Parameter(None, None))
    return template.set_params(**bind(name, known, settings))


def fit_stage(text: str, inputs: Any, y: Ints, scale: str, seed: int) -> tuple[Stage, Any]:
    """The stage, and the training rows after it."""
    from sklearn.base import clone

    transformer = clone(transformer_for(text))
    if transformer.get_params().get("random_state", 0) is None:
        transformer.set_params(random_state=seed)
    # Products of the inputs as they are have weights that can be read in the data's own units.
    is_polynomial = type(transformer).__name__ == "PolynomialFeatures"
    offset, factor = scaling_of(inputs, "none" if is_polynomial else scale)
    stage = Stage(offset.tolist(), factor.tolist(), transformer)
    try:
        with hushed():
            transformer.fit(scaled(inputs, offset, factor), y)
            rows = len(y) if isinstance(inputs, np.ndarray) else 1
            check_size(f"--transform {text}", rows, getattr(transformer, "n_output_features_", 1))
            made = stage.apply(inputs)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"--transform {text} failed: {explain(error)}") from None
    if not np.isfinite(made if isinstance(made, np.ndarray) else made.data).all():
        raise InputError(f"--transform {text} gives numbers that are not finite")
    return stage, made
