"""The frozen state of a review, the questions asked of it, and its saved form."""
