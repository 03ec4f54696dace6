"""Whether the model is still good: figures and drift over time."""
