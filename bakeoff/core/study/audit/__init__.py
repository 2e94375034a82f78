"""Looks for what would make a score too good to be true, before any rows are split."""

from bakeoff.core.study.audit.deciding import Audit, audit

__all__ = ["Audit", "audit"]
