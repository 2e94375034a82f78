"""Plugins that share a process keep their own helper files."""

from pathlib import Path

import pytest

import bakeoff

PLUGIN = """
import numpy as np
{at_top}

class Always:
    def fit(self, X, y):
        self.labels = np.unique(y)
        return self

    def predict(self, X):
        from chosen_class import PLACE
        return np.full(len(X), self.labels[PLACE])
"""


@pytest.mark.parametrize("at_top", ["", "import chosen_class"])
def test_a_plugin_gets_the_helper_beside_it_and_not_another_plugins(at_top):
    for place in (0, 1):
        Path(f"in{place}").mkdir()
        Path(f"in{place}/always.py").write_text(PLUGIN.format(at_top=at_top))
        Path(f"in{place}/chosen_class.py").write_text(f"PLACE = {place}")
    for place in (0, 1, 0):
        model = bakeoff.train("iris-subset", plugins=f"in{place}/always.py")
        assert set(model.predict("iris-subset")) == {model.classes[place]}
