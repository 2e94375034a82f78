"""Train classifiers side by side and learn whether the difference is real."""
