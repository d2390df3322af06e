"""Import, mix, check, print and play Dixit card decks."""

__version__ = "1.0.0"
