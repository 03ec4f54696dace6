"""How good are the ranked lists, and how far down is it worth looking?"""
