"""Does the winner still win on other datasets?"""
