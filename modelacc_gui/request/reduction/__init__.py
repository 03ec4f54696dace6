"""Reducing the rows of a DuckDB relation or a PySpark DataFrame to counts, in that engine."""
