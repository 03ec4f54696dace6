"""Outcomes that take time, where some rows leave before theirs is known."""
