"""The public Python functions, and what they need in a notebook."""
