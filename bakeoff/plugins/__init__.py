"""The built-in learners, datasets and reports."""
