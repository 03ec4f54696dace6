"""A table in, the likeliest roles of its columns out."""
