"""Does a model do as well on rows that it was not trained on?"""
