"""One request: who is asking, what they may do and see, and what the names that they type mean."""
