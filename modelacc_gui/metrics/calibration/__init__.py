"""Whether scores can be read as probabilities."""
