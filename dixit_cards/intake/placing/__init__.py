"""Deciding which card of a set each incoming picture is."""
