"""Figures of ranked lists, for each query."""
