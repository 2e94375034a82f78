"""Five classifiers under `cross_validate`, scored as bakeoff scores them. Argument: FILE."""

import sys

import pandas
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

FIVE = [
    LogisticRegression,
    KNeighborsClassifier,
    SVC,
    RandomForestClassifier,
    HistGradientBoostingClassifier,
]


def compare(X, y):
    """Each one's mean accuracy. bakeoff reports the training error too."""
    folds, scores = RepeatedStratifiedKFold(n_repeats=3, random_state=0), {}
    for kind in FIVE:
        model = make_pipeline(StandardScaler(), kind())
        found = cross_validate(model, X, y, cv=folds, n_jobs=2, return_train_score=True)
        scores[kind.__name__] = found["test_score"].mean()
    return scores


if __name__ == "__main__":
    table = pandas.read_csv(sys.argv[1]).to_numpy()
    for name, score in compare(table[:, :-1], table[:, -1].astype(int)).items():
        print(name, f"{score:.1%}")
