"""Where are a regression's errors?"""
