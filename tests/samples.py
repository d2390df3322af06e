"""Pictures and files for tests, made on the spot."""

import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw

DIXIT = [sys.executable, "-m", "dixit_cards"]  # for tests that need a process of their own


def picture(seed, size=(200, 300)):
    """Coloured shapes that differ with the seed, and have an up and a left."""
    chance = random.Random(seed)

    def colour():
        return tuple(chance.randrange(20, 236) for _ in range(3))

    width, height = size
    image = Image.new("RGB", size, colour())
    draw = ImageDraw.Draw(image)
    for _ in range(14):
        x, y, radius = chance.random() * width, chance.random() * height, chance.uniform(0.08, 0.3) * width
        chance.choice([draw.ellipse, draw.rectangle])((x - radius, y - radius, x + radius, y + radius), colour())
    return image


def picture_folder(name, count, size=(200, 300)):
    """A folder of 1.jpg, 2.jpg, ... that share no picture with a folder of another name."""
    folder = Path(name)
    folder.mkdir(parents=True)
    for number in range(1, count + 1):
        picture(f"{folder.name}/{number}", size).save(folder / f"{number}.jpg", quality=90)
    return folder


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder):
    """Every file under a folder with its bytes, but for the library's lock."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
