"""The central table of rows."""
