"""Iris, generated data and the file readers."""
