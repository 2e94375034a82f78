"""From a file to a dataset: what the cells mean, and which columns to use."""
