"""What the model makes of a picture or a text: a vector of length 1. The closer two are, the better they fit."""

import numpy as np
from numpy.typing import NDArray

WIDTH = 768  # numbers in a vector

Vector = NDArray[np.float32]
"""One vector, or a matrix with a vector in each row."""


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)
