"""Short names and import paths."""

import sys
from pathlib import Path

import pytest
from sklearn.svm import SVC
from sklearn.utils import all_estimators
from support.running import document, row, run

import bakeoff
from bakeoff import InputError
from bakeoff.core.registry.choosing import choose, spec_for, spec_of
from bakeoff.core.registry.libraries import TRANSFORMER, lies_in, resolve_class
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.workers import Workers
from bakeoff.plugins.learners.short_names import PRESETS

REMEMBERS = """
import numpy as np
fits = []

class Once:
    def fit(self, X, y):
        fits.append(len(X))
        assert len(fits) == 1, "it has been fitted before"
        self.w = X.T @ y
    def predict(self, X):
        return np.where(X @ self.w >= 0, 1, -1)
"""


@pytest.fixture
def registry():
    return Registry(Workers(None))


@pytest.fixture
def importable(monkeypatch):
    Path("code").mkdir()
    Path("code/remembers.py").write_text(REMEMBERS)
    monkeypatch.syspath_prepend(Path("code").resolve())
    yield
    sys.modules.pop("remembers", None)


def test_strong_is_the_default_three_and_the_short_names(registry):
    specs = choose([(None, "strong")], registry)
    names = ["perceptron", "adaline", "pocket", *(preset.name for preset in PRESETS)]
    assert [spec.label for spec in specs] == names and all(spec.optional for spec in specs)
    assert {spec.label for spec in specs if spec.profile.quadratic_from} == {"knn", "svm"}
    assert not {spec.label for spec in choose([(None, "all")], registry)} & set(names[3:])


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_each_space_begins_with_the_default(registry, preset):
    spec = spec_for(preset.name, registry)
    assert spec.address.kind == "library" and spec.profile.space
    assert all(values[0] == spec.value(key) for key, values in spec.profile.space.items())


def test_a_plain_estimator_is_tuned_alike_but_for_what_was_set(registry):
    space = spec_for("svm", registry).profile.space
    assert spec_for("sklearn.SVC", registry).profile.space == space
    assert spec_of(SVC(C=3), registry).profile.space == {"gamma": space["gamma"]}


def test_any_plugin_offers_short_names_and_a_learner_keeps_its_own():
    Path("mine.py").write_text(f"""{REMEMBERS.replace("Once", "KNN")}
import bakeoff

@bakeoff.hookimpl
def bakeoff_learners():
    stump = bakeoff.Preset("stump", "sklearn.DecisionTreeClassifier", settings={{"max_depth": 1}})
    return [KNN, stump]
""")
    registry = Registry(Workers(None), ["mine.py"])
    assert registry.file_learners == ["knn", "stump"]
    assert spec_for("stump", registry).value("max_depth") == 1
    assert spec_for("knn", registry).address.kind == "file"


def test_the_command_itself_imports_no_library():
    done = run("list", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "random-forest" in done.stdout and "sklearn" not in done.stderr


def test_versions_name_the_library(registry):
    import sklearn

    assert sklearn.__version__ in spec_for("tree", registry).code
    assert registry.libraries == {"scikit-learn": sklearn.__version__}


def test_every_classifier_of_scikit_learn_is_found_by_its_name():
    for name, kind in all_estimators("classifier"):
        assert resolve_class(f"sklearn.{name}") is kind
    assert resolve_class("sklearn.PCA", TRANSFORMER).__name__ == "PCA"


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("os.mkdir:path=made", "not a class with fit and predict"),
        ("numpy.ones", "not a class with fit and predict"),
        ("numpy.f2py.__main__.Main", "not a class with fit and predict"),
        ("sklearn.PCA", "not a class with fit and predict"),
        ("sklearn.nonsense.LogisticRegression", "no module sklearn.nonsense"),
        ("sklearn.LogisticRegresion", "did you mean 'sklearn.LogisticRegression'"),
        ("sklearn.svm.SVM", "did you mean 'sklearn.svm.SV"),
        ("sklearn.LinearRegression", "regressor"),
        ("sklearn.KMeans", "clusterer"),
        ("sklearn.VotingClassifier", "build it in Python"),
        ("sklern.SVC", "did you mean 'sklearn'"),
        ("absent_library.Forest", "pip install absent_library"),
        ("random-forrest", "did you mean 'random-forest'"),
    ],
)
def test_a_path_must_name_a_classifier(registry, name, complaint):
    with pytest.raises(InputError, match=complaint):
        spec_for(name, registry)
    assert not Path("made").exists()


def test_a_plain_class_starts_afresh_for_each_fit(importable):
    assert row(bakeoff.compare(learners="remembers.Once"), "remembers.Once")["status"] == "ok"
    doc = document("compare -l remembers.Once --jobs 1", env={"PYTHONPATH": "code"})
    assert row(doc, "remembers.Once")["status"] == "ok"


def test_code_beside_a_recipe_is_known_without_importing_it(importable, monkeypatch):
    folder = Path("code").resolve()
    assert lies_in("remembers.Once", Path("elsewhere")) and "remembers" not in sys.modules
    Path("other").mkdir()
    monkeypatch.chdir("other")
    assert lies_in("remembers.Once", folder) and not lies_in("remembers.Once", Path())
    assert not lies_in("sklearn.SVC", Path("/")) and not lies_in("absent.Class", folder)


def test_a_refusal_leaves_the_package_as_it_was_imported(registry, importable):
    imported = []
    for _ in range(2):
        with pytest.raises(InputError, match="did you mean"):
            spec_for("remembers.Onse", registry)
        imported.append(sys.modules["remembers"])
    assert imported[0] is imported[1]
