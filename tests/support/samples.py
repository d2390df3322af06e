"""Pictures and files for tests, made on the spot."""

import ctypes
import io
import os
import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat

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
    """Every file under a folder with its bytes, apart from a library's history."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".dixit-undo" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def is_private(path):
    """Whether the system keeps other users from reading the file."""
    if sys.platform != "win32":
        return Path(path).stat().st_mode & 0o077 == 0
    security, access_list = ctypes.windll.advapi32, 4
    descriptor, text = ctypes.create_string_buffer(4096), ctypes.c_wchar_p()
    assert security.GetFileSecurityW(str(path), access_list, descriptor, 4096, ctypes.byref(ctypes.c_ulong()))
    security.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, access_list, ctypes.byref(text), None)
    everyone_and_all_users = {"WD", "BU", "AU"}
    return not everyone_and_all_users & set(re.findall(r";(\w+)\)", text.value))


def difference(one, other):
    """The mean difference of two pictures in levels of 255, whatever their sizes."""
    small = (image.convert("RGB").resize((20, 30), Image.Resampling.BOX) for image in (one, other))
    return sum(ImageStat.Stat(ImageChops.difference(*small)).mean) / 3


def seen(path):
    """A picture file as any viewer shows it."""
    with Image.open(path) as image:
        return ImageOps.exif_transpose(image).convert("RGB")


def cards_of(dixit, name):
    return dixit("show", name, "--json").json["cards"]


def assert_shows(dixit, name, expected, within=6):
    """The set's cards are these pictures, upright and in this order."""
    cards = cards_of(dixit, name)
    assert len(cards) == len(expected)
    for card, image in zip(cards, expected, strict=True):
        assert seen(card["image"]).size == (card["width"], card["height"])
        assert card["width"] / card["height"] == pytest.approx(image.width / image.height, rel=0.03)
        assert difference(seen(card["image"]), image) < within, card["id"]


def encoded(image, file_format="JPEG", **options):
    image.save(buffer := io.BytesIO(), file_format, **options)
    return buffer.getvalue()


def tool(*names):
    """An outside program. Without it the test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None and os.environ.get("DIXIT_REQUIRE_TOOLS"):
        pytest.fail(f"{names[0]} is not installed")
    return found or pytest.skip(f"{names[0]} is not installed")
