"""Bots: how they choose a move, and what they perceive of a card."""
