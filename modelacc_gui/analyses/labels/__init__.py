"""Rows that can have several labels."""
