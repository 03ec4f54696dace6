"""Local pictures that rows name."""
