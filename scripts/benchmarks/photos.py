"""How quickly and how well cards are cut from photos, and how well they are identified among 1,000."""

import random
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.material import demo_folder
from benchmarks.measuring import DIXIT, Figure, side_by_side, time_ratio
from dixit_cards.cards import Card
from dixit_cards.cutting.found import Kind, SourceFile
from dixit_cards.cutting.identify import identify
from dixit_cards.cutting.photos.finder import find_cards
from dixit_cards.pictures.fingerprints import Fingerprint
from dixit_cards.pictures.matching import KnownCards
from tests.support.flatbed import corner_error
from tests.support.lookalikes import in_other_light, mirrored, recoloured, with_another_thing
from tests.support.samples import picture
from tests.support.tabletop import Scene, photograph, random_scene

_CARDS_PER_PHOTO = (1, 4, 8, 12, 12, 20, 40)
_PHOTOS = 21
_FOUND = 0.2  # card widths: an outline further from the true one is not that card's
_LIBRARY, _LOOK_ALIKES, _KNOWN_SHOWN, _UNKNOWN_SHOWN = 1000, 50, 108, 36


def _demo_cards(work: Path) -> list[Image.Image]:
    paths = sorted((demo_folder(work) / "pictures").glob("*/[0-9]*.jpg"))
    return [Image.open(path).convert("RGB").resize((480, 720)) for path in paths]


def _speed(work: Path, art: list[Image.Image]) -> Iterator[Figure]:
    photograph(art[:8], Scene("wood", (4000, 3000), glare=0.3))[0].save(work / "photo.jpg", quality=90)
    library = work / "library-photo"
    costs = side_by_side(
        {
            "ours": [*DIXIT, "--library", library, "import", "photo.jpg", "--scan"],
            "peer": [sys.executable, "-c", "from PIL import Image; Image.open('photo.jpg').load()"],
        },
        work,
        runs=5,
        before=lambda _: shutil.rmtree(library, ignore_errors=True),
    )
    yield time_ratio("12 megapixels, 8 cards / Pillow decoding it", costs["ours"], costs["peer"], 15)
    yield Figure("12 megapixels, 8 cards, peak MiB", costs["ours"].peak_mib, 400)


def _corners(art: list[Image.Image]) -> Iterator[Figure]:
    errors, spurious = [], 0
    for seed in range(_PHOTOS):
        count = _CARDS_PER_PHOTO[seed % len(_CARDS_PER_PHOTO)]
        scene = random_scene(seed, size=(2800, 2100) if count > 12 else (2000, 1500))
        photo, truth = photograph(random.Random(seed).sample(art, count), scene, seed)
        found = find_cards(np.asarray(photo)).cards
        own = [min((corner_error(card.corners, true) for card in found), default=1) for true in truth]
        errors += own
        spurious += len(found) - sum(error < _FOUND for error in own)
    detail = f"{sum(error < _FOUND for error in errors)} of {len(errors)} found, median {np.median(errors):.2%}"
    yield Figure(
        "composed photos: % of cards within 2%", 100 * np.mean(np.array(errors) <= 0.02), least=99, detail=detail
    )
    yield Figure("composed photos: things taken for cards", spurious, 0)


def _identifying(work: Path, art: list[Image.Image]) -> Iterator[Figure]:
    """The demo's cards share skies and figures. Look-alikes of them and abstract cards make up the number."""
    chance = random.Random(0)
    art = [card.resize((320, 480)) for card in art]
    alike = [with_another_thing(card, seed) for seed, card in enumerate(chance.sample(art, _LOOK_ALIKES))]
    alike += [change(card) for change in (mirrored, recoloured) for card in chance.sample(art, _LOOK_ALIKES)]
    painted = chance.sample(art + alike, len(art + alike))
    strangers, painted = painted[:_UNKNOWN_SHOWN], painted[_UNKNOWN_SHOWN:]
    owned = painted + [picture(seed) for seed in range(_LIBRARY - len(painted))]
    prints = (Fingerprint.of(in_other_light(card, seed), detailed=True) for seed, card in enumerate(owned))
    known = KnownCards({Card(f"all/{number}"): [fingerprint] for number, fingerprint in enumerate(prints)})

    shown = [*((f"all/{number}", owned[number]) for number in range(_KNOWN_SHOWN)), *((None, c) for c in strangers)]
    chance.shuffle(shown)
    table = SourceFile("table.jpg", work / "table.jpg", Kind.PICTURE)
    counts: Counter[str] = Counter()
    for seed, first in enumerate(range(0, len(shown), 12)):
        ids, cards = zip(*shown[first : first + 12], strict=True)
        photo, truth = photograph(cards, random_scene(100 + seed, any_turn=True), seed)
        photo.save(table.path, quality=95)
        for answer in identify([table], known, for_sheet=False)[0].answers:
            true_id = ids[int(np.argmin([corner_error(answer.corners, true) for true in truth]))]
            if answer.card:
                counts["right" if answer.card.id == true_id else "wrong"] += 1
    named = 100 * counts["right"] / _KNOWN_SHOWN
    yield Figure("identify among 1,000: % named", named, least=98, detail=f"of {_KNOWN_SHOWN}")
    yield Figure(
        "identify: named wrongly", counts["wrong"], 0, detail=f"with {_UNKNOWN_SHOWN} unknown cards among them"
    )


def run(work: Path) -> Iterator[Figure]:
    art = _demo_cards(work)
    yield from _speed(work, art)
    yield from _corners(art)
    yield from _identifying(work, art)
