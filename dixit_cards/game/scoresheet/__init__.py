"""Refereeing a game that is played with physical cards."""
