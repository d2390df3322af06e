"""Work out the vectors of the bots' phrases again. Run this after a change to dixit_cards/sight/repertoire.txt."""

import numpy as np

from dixit_cards.sight.meaning import VECTORS_PATH
from dixit_cards.sight.model import downloaded_folder
from dixit_cards.sight.network import TextEncoder
from dixit_cards.sight.words import phrases

if __name__ == "__main__":
    encoder = TextEncoder(downloaded_folder())
    np.save(VECTORS_PATH, np.array([encoder.encode(phrase) for phrase in phrases()], dtype=np.float16))
    print(f"Wrote {len(phrases())} vectors to {VECTORS_PATH}.")
