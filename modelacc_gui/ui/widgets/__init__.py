"""Small widgets, and their look."""
