"""Sets on disk and the catalogue of official boxes."""
