"""How well words fit a card: by its tags, or by its picture with the optional image-text model."""
