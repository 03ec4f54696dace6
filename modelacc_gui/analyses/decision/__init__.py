"""What is a threshold worth?"""
