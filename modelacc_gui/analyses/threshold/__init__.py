"""Where should the threshold be?"""
