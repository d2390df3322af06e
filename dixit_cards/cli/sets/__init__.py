"""Commands that make and change sets."""
