"""From a dataset to findings: the audit, splits, tasks and verdicts."""
