"""Mending a model's outputs from its predictions alone."""
