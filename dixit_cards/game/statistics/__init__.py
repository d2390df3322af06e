"""What the saved games say about each card of a deck."""
