"""Telling whether two pictures show the same art."""
