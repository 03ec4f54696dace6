"""Scores that an engine has put into bins."""
