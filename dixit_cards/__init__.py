"""Import, mix, check, print and play Dixit card decks."""

__version__ = "2.0.0"
