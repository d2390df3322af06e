"""From folders, archives, PDFs and photos to a set in the library."""
