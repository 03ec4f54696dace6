"""How well did each model do on graded items, at what cost, and by whose word?"""
