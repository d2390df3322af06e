"""The game: an immutable state, the moves that change it, what each seat sees, bots and records."""
