"""Crops: which part of a picture a card shows, how that part is chosen, and how it is drawn."""
