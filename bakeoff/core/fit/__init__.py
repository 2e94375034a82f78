"""From training rows to a fitted model: preparation, the training loop, traces and saving."""
