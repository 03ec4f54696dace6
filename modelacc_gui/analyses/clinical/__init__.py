"""What does a paper on a yes-or-no outcome need?"""
