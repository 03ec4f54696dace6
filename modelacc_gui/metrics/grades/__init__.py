"""Figures of one grade for each item or query."""
