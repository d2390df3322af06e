"""The `dixit` command: parse, call one function, show the result."""

from dixit_cards.cli.app import main

__all__ = ["main"]
