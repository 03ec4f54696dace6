"""Figures of three or more classes."""
