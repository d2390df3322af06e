"""Scans composed from known cards, so that the true corners are known."""

import io
import random
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

BACKGROUNDS = {"light": (238, 236, 230), "near white": (246, 246, 246), "dark": (28, 30, 34), "green": (30, 90, 60)}


def _corners(middle: np.ndarray, size: tuple[int, int], degrees: float) -> np.ndarray:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * np.array(size) / 2
    return box @ np.array([[cos, sin], [-sin, cos]]) + middle


def compose(
    cards: Sequence[Image.Image], background: tuple[int, int, int], seed: int, sideways: float = 0.25
) -> tuple[Image.Image, list[np.ndarray]]:
    """Two cards to a row, up to 15 degrees askew, with shadows, uneven light, noise and JPEG loss.

    Also returns each card's corners, clockwise from its own top left.
    """
    chance = random.Random(seed)
    cell = int(1.25 * max(cards[0].size))
    scan = Image.new("RGB", (2 * cell, -(-len(cards) // 2) * cell), background)
    unit = min(cards[0].size) / 350
    drop, softness = (
        np.array([chance.uniform(2, 7), chance.uniform(2, 7)]) * unit,
        chance.choice([0.5, 2, 4, 6]) * unit,
    )
    truth = []
    for index, card in enumerate(cards):
        middle = (np.array([index % 2, index // 2]) + 0.5) * cell + [chance.uniform(-8, 8) * unit for _ in "xy"]
        corners = _corners(middle, card.size, chance.uniform(-15, 15) + 90 * (chance.random() < sideways))
        shadow = Image.new("L", scan.size)
        ImageDraw.Draw(shadow).polygon([tuple(point) for point in corners + drop], 80)
        scan.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(softness)))
        across, down = (corners[1] - corners[0]) / card.width, (corners[3] - corners[0]) / card.height
        # A clear border round the card gives it a smooth edge.
        framed = Image.new("RGBA", (card.width + 4, card.height + 4))
        framed.paste(card, (2, 2))
        inverse = (*across, 2 - across @ corners[0], *down, 2 - down @ corners[0])
        laid = framed.transform(scan.size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR)
        scan.paste(laid, mask=laid)
        truth.append(corners)
    light = np.linspace(1, 0.96, scan.width)[None, :, None]
    noisy = np.asarray(scan) * light + np.random.default_rng(seed).normal(0, 4, (scan.height, scan.width, 3))
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(buffer := io.BytesIO(), "JPEG", quality=80)
    return Image.open(buffer), truth


def corner_error(found: np.ndarray, truth: np.ndarray) -> float:
    """The worst corner's distance, as a share of the card's width."""
    width = min(np.hypot(*(truth[1] - truth[0])), np.hypot(*(truth[3] - truth[0])))
    return float(min(np.hypot(*(np.roll(found, turn, axis=0) - truth).T).max() for turn in range(4)) / width)
