"""The share file: a deck and its sets in one zip, for a friend."""
