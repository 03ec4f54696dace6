"""The frozen review, its settings and its models."""
