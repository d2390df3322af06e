"""Cutting one picture into several cards."""
