"""The two sides of a card: how a picture lies on each, its pixels and files, and the backs."""
