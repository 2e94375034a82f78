"""From runs to findings: metrics, tests, ranks and verdicts."""
