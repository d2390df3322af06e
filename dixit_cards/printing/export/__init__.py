"""One export of cards: what it makes, what has changed since the last, its preview and its folder."""
