"""Changing and checking the library, with a view to the recipes that depend on it."""
