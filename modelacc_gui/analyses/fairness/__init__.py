"""Rates of groups against a reference group."""
