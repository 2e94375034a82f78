"""Finds plugins, adapts what they offer, and keeps their faults to themselves."""
