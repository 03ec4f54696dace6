"""Tests and rules for choosing among models."""
