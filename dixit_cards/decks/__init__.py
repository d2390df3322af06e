"""Recipes, resolving them to cards, the check, and the manifest."""
