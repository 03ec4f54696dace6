"""Bytes in, a table out. One module for each format."""
