"""Figures of rows that each have several labels."""
