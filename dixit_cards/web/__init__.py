"""The web server, and the guard that stands before every page."""
