"""The usual strong classifiers, from scikit-learn."""

from bakeoff import Preset

PRESETS = [
    Preset(
        "logistic-regression",
        "sklearn.linear_model.LogisticRegression",
        "Regularised logistic regression, solved in full.",
        settings={"max_iter": 1000},
        # From scikit-learn 1.10, alpha = 1 / C takes its place.
        space={"C": (1.0, 0.01, 0.1, 10.0, 100.0), "alpha": (1.0, 100.0, 10.0, 0.1, 0.01)},
    ),
    Preset(
        "naive-bayes",
        "sklearn.naive_bayes.GaussianNB",
        "A bell curve for each class and column.",
        space={"var_smoothing": (1e-9, 1e-3, 0.1)},
    ),
    Preset(
        "knn",
        "sklearn.neighbors.KNeighborsClassifier",
        "The five nearest training rows vote.",
        # A search tree is no faster beyond a few columns, and a saved one could not be checked.
        settings={"algorithm": "brute"},
        space={"n_neighbors": (5, 1, 15), "weights": ("uniform", "distance")},
        quadratic_from=30_000,
    ),
    Preset(
        "tree",
        "sklearn.tree.DecisionTreeClassifier",
        "One decision tree.",
        space={"max_depth": (None, 3, 6), "min_samples_leaf": (1, 5)},
    ),
    Preset(
        "svm",
        "sklearn.svm.SVC",
        "A support vector machine with a Gaussian kernel.",
        space={"C": (1.0, 10.0), "gamma": ("scale", "scale/10", "scale*10")},
        quadratic_from=10_000,
    ),
    Preset(
        "random-forest",
        "sklearn.ensemble.RandomForestClassifier",
        "A hundred random trees vote.",
        space={"max_features": ("sqrt", 0.5), "min_samples_leaf": (1, 5)},
    ),
    Preset(
        "gradient-boosting",
        "sklearn.ensemble.HistGradientBoostingClassifier",
        "Each tree corrects those before it.",
        space={"learning_rate": (0.1, 0.03), "max_leaf_nodes": (31, 7)},
    ),
]
