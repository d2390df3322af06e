"""Import, mix, check, print and play Dixit card decks."""

__version__ = "2.0.0"

PROGRAM = "dixit-cards"  # names its folders among the user's settings and caches
