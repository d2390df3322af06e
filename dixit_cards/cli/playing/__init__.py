"""Commands that play and keep score."""
