"""From a page or a photo to the cards on it."""
