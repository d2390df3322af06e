"""From sources (folders, archives, PDFs, grids, scans) to the cards of a set."""
