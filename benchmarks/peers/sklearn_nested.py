"""Nested GridSearchCV over the spaces of bakeoff's short names, on 5 folds. Argument: FILE.

scikit-learn has no pocket, so bakeoff's own three learners are left out of this side alone.
"""

import pkgutil
import sys

import numpy as np
import pandas
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from bakeoff.plugins.learners.short_names import PRESETS

table = pandas.read_csv(sys.argv[1]).to_numpy()
X, y = table[:, :-1], table[:, -1].astype(int)
# On standardised columns, gamma="scale" is 1 / columns.
WIDTHS = {"scale": 1 / X.shape[1], "scale/10": 0.1 / X.shape[1], "scale*10": 10 / X.shape[1]}
scores = []
for preset in PRESETS:
    model = pkgutil.resolve_name(preset.path)(**preset.settings)
    grid = {
        f"model__{key}": [WIDTHS.get(value, value) for value in values]
        for key, values in preset.space.items()
        if model.get_params().get(key, "deprecated") != "deprecated"
    }
    search = GridSearchCV(Pipeline([("scale", StandardScaler()), ("model", model)]), grid)
    found = cross_validate(search, X, y, cv=StratifiedKFold(shuffle=True, random_state=0), n_jobs=2)
    scores.append(found["test_score"].mean())
    print(preset.name, f"{scores[-1]:.2%}")
print("mean", f"{np.mean(scores):.2%}")
