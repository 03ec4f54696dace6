"""A table and its roles in, validated read-only arrays out."""
