"""Scores by training size or by epoch."""
