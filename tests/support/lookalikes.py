"""Cards that are easily taken for others, and pictures as another lamp and camera would show them."""

import random

from PIL import Image, ImageDraw, ImageEnhance


def with_another_thing(card, seed):
    """The same card with one more thing on it, a sixth of its width across."""
    chance = random.Random(seed)
    changed, radius = card.copy(), card.width / 12
    x, y = chance.uniform(0.2, 0.8) * card.width, chance.uniform(0.15, 0.85) * card.height
    is_dark = (
        card.convert("L").resize((1, 1), box=(x - radius, y - radius, x + radius, y + radius)).getpixel((0, 0)) < 128
    )
    ImageDraw.Draw(changed).regular_polygon((x, y, radius), 5, fill=(240, 220, 150) if is_dark else (60, 30, 40))
    return changed


def recoloured(card):
    red, green, blue = card.split()
    return Image.merge("RGB", (blue, red, green))


def mirrored(card):
    return card.transpose(Image.Transpose.FLIP_LEFT_RIGHT)


def in_other_light(card, seed):
    """With another tint, tone curve and saturation, and cut up to 1.5% tighter on each side."""
    chance = random.Random(seed)
    left, top, right, bottom = (chance.uniform(0, 0.015) * card.width for _ in range(4))
    cut = card.resize(card.size, box=(left, top, card.width - right, card.height - bottom))
    gamma, warmth, exposure = chance.uniform(0.8, 1.25), chance.uniform(-0.1, 0.1), chance.uniform(0.8, 1.05)
    gains = (exposure * (1 + warmth), exposure, exposure * (1 - warmth))
    curves = [min(255, round(255 * gain * (level / 255) ** gamma)) for gain in gains for level in range(256)]
    return ImageEnhance.Color(cut.point(curves)).enhance(chance.uniform(0.75, 1.2))
