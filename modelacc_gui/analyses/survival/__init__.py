"""How does a model do over the whole follow-up?"""
