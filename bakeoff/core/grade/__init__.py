"""A submission against a reference learner."""
