"""The cards of a PDF."""
