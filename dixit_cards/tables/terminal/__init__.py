"""The table at the keyboard."""
