"""The one shared MetricsEngine and its background work. QtCore only."""
