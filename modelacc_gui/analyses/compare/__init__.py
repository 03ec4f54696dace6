"""Is one model truly better than another?"""
