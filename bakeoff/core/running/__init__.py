"""From a dataset to runs: splits, preparation, training and its curves."""
