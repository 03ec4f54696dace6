"""Simulations that show bias, variance and No Free Lunch."""
