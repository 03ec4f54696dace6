"""Can the scores be read as probabilities?"""
