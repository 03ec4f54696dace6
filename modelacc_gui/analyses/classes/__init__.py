"""Which classes are mistaken for which?"""
