"""Answering only where the model is sure."""
