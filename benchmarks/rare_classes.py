"""The default learners against class-weighted logistic regression, on KEEL's skewed sets.

    python benchmarks/rare_classes.py

These are the sets of two classes in which one has 80% of the rows or more. Each score is balanced
accuracy on the default five folds, with one repeat.
"""

import pandas
from timing import keel_files

import bakeoff

DEFAULTS = ["perceptron", "adaline", "pocket"]
RIVAL = "logistic-regression:class_weight=balanced"


def scores_on(path):
    result = bakeoff.compare(path, target="label", learners=[*DEFAULTS, RIVAL], repeats=1)
    return result.to_frame().set_index("learner")["balanced_accuracy"]


def is_skewed(path):
    shares = pandas.read_csv(path)["label"].value_counts(normalize=True)
    return len(shares) == 2 and shares.max() >= 0.8


if __name__ == "__main__":
    paths = filter(is_skewed, keel_files().values())
    scores = 100 * pandas.DataFrame(map(scores_on, paths))
    scores["each set's best of the three, luck included"] = scores[DEFAULTS].max(axis=1)
    gaps = scores.sub(scores[RIVAL], axis=0)
    print(f"Mean balanced accuracy on {len(scores)} sets")
    table = {"score": scores.mean(), "less the rival's": gaps.mean(), "standard error": gaps.sem()}
    print(pandas.DataFrame(table).round(1).to_string())
