"""What an export can be made for. Each target takes a deck and writes files."""
