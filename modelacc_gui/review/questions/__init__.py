"""Questions and their cache, and those about rows and columns."""
