"""Draws plot descriptions. The only user of pyqtgraph."""
