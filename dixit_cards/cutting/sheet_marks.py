"""The marks by which an exported PDF tells an import what each picture on it is.

They are marked content, whose properties hold the EXIF orientation that makes the picture upright.
"""

CARD, BACK = "DixitCard", "DixitBack"
ORIENTATION = "Orientation"
