"""What does the bias-variance trade-off look like?"""
