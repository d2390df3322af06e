"""How fast the model looks at cards, beside `transformers`, and whether the two agree.

The peer needs PyTorch, which the project does not install. Give it an environment of its own:

    python -m venv /tmp/peer && /tmp/peer/bin/pip install torch transformers pillow
    DIXIT_PEER_PYTHON=/tmp/peer/bin/python scripts/bench sight
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.material import demo_folder
from benchmarks.measuring import DIXIT, Figure, side_by_side, time_ratio
from dixit_cards.cards import Card
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Luck
from dixit_cards.game.bots.sight import SightPerception
from dixit_cards.library.store import Library
from dixit_cards.sight.meaning import open_meanings
from dixit_cards.sight.model import MODEL_NAME, MODEL_VARIABLE, REVISION, model_folder
from dixit_cards.storage.cache import cache_folder
from tests.support.bots import demo_clues

_SEARCH = "a lighthouse"
_TIMED_CLUES = 20

_PEER = """
import sys, numpy, torch, transformers
from PIL import Image
name, revision, search, out, *files = sys.argv[1:]
model = transformers.AutoModel.from_pretrained(name, revision=revision)
tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
processor = transformers.SiglipImageProcessorPil.from_pretrained(name, revision=revision)
vectors = []
with torch.inference_mode():
    for start in range(0, len(files), 12):
        pixels = processor(images=[Image.open(file) for file in files[start : start + 12]], return_tensors="pt")
        vectors.append(model.get_image_features(**pixels).pooler_output)
    tokens = tokenizer([search], padding="max_length", max_length=64, return_tensors="pt")
    vectors.append(model.get_text_features(input_ids=tokens["input_ids"]).pooler_output)
numpy.save(out, torch.nn.functional.normalize(torch.cat(vectors)).numpy())
"""


def skipped(what: str, reason: object) -> Figure:
    return Figure(what, math.nan, detail=f"SKIPPED: {reason}")


@contextmanager
def model_with_own_cache(work: Path) -> Iterator[Path]:
    """The model's folder. Meanwhile, what the model sees is kept in `work`, and not in the user's cache."""
    model = model_folder()
    from huggingface_hub.constants import HF_HUB_CACHE

    own = {"XDG_CACHE_HOME": str(work / "cache"), "HF_HUB_CACHE": HF_HUB_CACHE, MODEL_VARIABLE: str(model)}
    with patch.dict(os.environ, own):
        if not cache_folder().is_relative_to(work):
            raise DixitError("The cache folder cannot be moved on this system.")
        yield model


def _peer_python() -> str | None:
    python = os.environ.get("DIXIT_PEER_PYTHON", sys.executable)
    probe = "from importlib.util import find_spec; assert find_spec('torch') and find_spec('transformers')"
    return python if subprocess.run([python, "-c", probe], capture_output=True, check=False).returncode == 0 else None


def _looking(work: Path, library: Path, cards: Sequence[Card], model: Path) -> Iterator[Figure]:
    from dixit_cards.sight.network import TextEncoder
    from dixit_cards.sight.vectors import look_at

    def forget(name: str) -> None:
        if name == "ours":
            shutil.rmtree(cache_folder() / "sight", ignore_errors=True)

    what, peer_vectors = f"{len(cards)} new cards, whole process / transformers", work / "peer.npy"
    commands = {"ours": [*DIXIT, "--library", library, "find", "reverie", _SEARCH]}
    if python := _peer_python():
        files = [card.picture.path for card in cards]
        commands["peer"] = [python, "-c", _PEER, MODEL_NAME, REVISION, _SEARCH, peer_vectors, *files]
    with patch.dict(os.environ, HF_HUB_OFFLINE="1"):
        os.environ.pop("OMP_NUM_THREADS", None)  # it would hold back only the peer
        costs = side_by_side(commands, work, runs=1, before=forget)

    yield Figure(
        f"{len(cards)} new cards, peak MiB", costs["ours"].peak_mib, most=1024, detail=f"{costs['ours'].seconds:.1f} s"
    )
    if not python:
        yield skipped(what, "set DIXIT_PEER_PYTHON to a Python with torch and transformers")
        return
    yield time_ratio(what, costs["ours"], costs["peer"], most=0.75)
    ours = [*look_at(cards, model).values(), TextEncoder(model).encode(_SEARCH)]
    least = float((np.array(ours) * np.load(peer_vectors)).sum(axis=1).min())
    yield Figure("the least cosine with transformers", least, least=0.99, detail=f"{least:.4f}")


def _answering(cards: Sequence[Card], model: Path) -> Figure:
    perception = SightPerception(open_meanings(cards, model))
    seconds = []
    for clue in demo_clues("fr")[:_TIMED_CLUES]:
        start = time.perf_counter()
        perception.fits(clue.text, cards[:6], Luck(1, 1, "give"))
        seconds.append(time.perf_counter() - start)
    detail = f"median {statistics.median(seconds):.3f} s"
    return Figure(f"a bot answers a new clue, slowest of {_TIMED_CLUES}, s", max(seconds), most=0.5, detail=detail)


def run(work: Path) -> Iterator[Figure]:
    library = demo_folder(work) / "decks"
    cards = resolve(Library(library), "reverie").cards
    try:
        with model_with_own_cache(work) as model:
            yield from _looking(work, library, cards, model)
            yield _answering(cards, model)
    except DixitError as error:
        yield skipped("sight", error)
