"""From rough outlines to exact ones: `lines` finds the lines near each side, and `picking` takes one for the edge."""
