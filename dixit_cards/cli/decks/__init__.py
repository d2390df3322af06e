"""Commands that make and check decks."""
