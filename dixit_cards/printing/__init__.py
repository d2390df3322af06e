"""From a deck to printable sheets and the other targets."""
