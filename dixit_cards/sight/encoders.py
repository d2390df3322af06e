"""From pictures and texts to vectors. Both are prepared as they were when the model was trained."""

from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from dixit_cards.sight.modelfiles import TOKENIZER, WEIGHTS
from dixit_cards.sight.network import PATCH_PX, PICTURE_PX, TEXT_TOKENS, picture_network, text_network
from dixit_cards.sight.vectors import Vector
from dixit_cards.text import tidy

_MID_GREY = 127.5  # the model takes colours from -1 to 1
_PADDING_TOKEN = 0
_END_TOKEN = 1


class PictureEncoder:
    def __init__(self, model_folder: Path) -> None:
        self._network = picture_network(model_folder / WEIGHTS.name)

    def encode(self, image: Image.Image) -> Vector:
        """The picture is squeezed into a square, so that nothing is cut off."""
        square = image.convert("RGB").resize((PICTURE_PX, PICTURE_PX), Image.Resampling.BILINEAR)
        pixels = np.asarray(square, dtype=np.float32) / np.float32(_MID_GREY) - np.float32(1)
        across = PICTURE_PX // PATCH_PX
        # From (patch row, y, patch column, x, colour) to (patch row, patch column, colour, y, x).
        patches = pixels.reshape(across, PATCH_PX, across, PATCH_PX, 3).transpose(0, 2, 4, 1, 3)
        return self._network.run(patches.reshape(across * across, -1))


class TextEncoder:
    def __init__(self, model_folder: Path) -> None:
        self._network = text_network(model_folder / WEIGHTS.name)
        self._tokenizer = SentencePieceProcessor(model_proto=(model_folder / TOKENIZER.name).read_bytes())
        # Half of the model's file is this table, so only the rows that a text needs are read.
        self._weights = safe_open(model_folder / WEIGHTS.name, "numpy")
        table_name = "text_model.embeddings.token_embedding.weight"
        self._embeddings = self._weights.get_slice(table_name)  # type: ignore[no-untyped-call]

    def encode(self, text: str) -> Vector:
        """The model reads about the first fifty words."""
        tokens = [*self._tokenizer.encode(tidy(text).lower())[: TEXT_TOKENS - 1], _END_TOKEN]
        tokens += [_PADDING_TOKEN] * (TEXT_TOKENS - len(tokens))
        return self._network.run(np.concatenate([self._embeddings[token : token + 1] for token in tokens]))
