"""Horizons, series and prediction intervals."""
