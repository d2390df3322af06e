"""Everything about pixels: decoding, colour, metadata, matching, and what a card shows."""
