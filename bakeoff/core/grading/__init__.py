"""Compares students' submissions with a reference learner."""
