"""The HTTP server that carries a room to its pages."""
