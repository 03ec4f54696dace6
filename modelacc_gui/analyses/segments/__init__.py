"""Where does a model fail?"""
