"""Which rows go wrong?"""
