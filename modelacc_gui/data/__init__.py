"""Readers, column roles and validation. Files in, immutable tables and predictions out."""
