"""Mending a model from its predictions alone."""
