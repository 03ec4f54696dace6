"""Which is the simplest of the equally good?"""
