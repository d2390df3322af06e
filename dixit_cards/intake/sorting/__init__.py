"""Sorting the cards of a mixed deck back into their boxes, from photos."""
