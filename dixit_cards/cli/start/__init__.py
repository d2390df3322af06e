"""The command for newcomers."""
