"""Is the error bias or variance?"""
