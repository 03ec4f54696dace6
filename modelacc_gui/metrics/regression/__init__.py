"""Figures of predicted numbers and forecasts."""
