"""Docks that need more than the generic panel dock offers."""
