"""Changes to the library that must respect its decks."""
