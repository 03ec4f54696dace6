"""A review made from options, as the command line and the Python functions give them."""
