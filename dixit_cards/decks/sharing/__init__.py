"""A deck in one file, for a friend's library."""
