"""Estimates, standard errors and intervals."""
