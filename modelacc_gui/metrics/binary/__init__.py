"""Figures of one class against the rest."""
