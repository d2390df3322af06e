"""Import, mix, check, print and play Dixit card decks."""

__version__ = "1.1.0"
