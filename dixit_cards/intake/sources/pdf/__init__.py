"""Finding the cards in a PDF."""
