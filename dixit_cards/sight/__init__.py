"""The optional image-text model, which tells how well words fit a picture. Importing this loads nothing heavy."""
