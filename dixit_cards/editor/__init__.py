"""The pages that mend by eye: the cards of a deck, and the cuts of an import."""
