"""Photos composed from known cards on a table, through a model of a camera, so that the true corners are known.

It shares no code with the product or with the composer of flatbed scans.
"""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw

TABLES = ("wood", "cloth", "felt", "checks", "white")
CARD_WIDTH_MM = 80


@dataclass(frozen=True)
class Scene:
    table: str = "wood"
    size: tuple[int, int] = (1600, 1200)
    tilt_degrees: float = 15
    gap_mm: float = 5  # the least between two cards
    askew_degrees: float = 3
    any_turn: bool = False
    corner_radius_mm: float = 4
    falloff: float = 0.3  # the share of the light that is lost from one side to the other
    glare: float = 0.0  # the share of white in the middle of the glare
    tint: tuple[float, float, float] = (1, 1, 1)
    gamma: float = 1
    table_edge: bool = False  # the floor shows along one side
    bend_mm: float = 0  # how far corners usually seem to lie from their place, as those of curled cards do


def random_scene(seed, **fixed):
    """Anything within what the manual promises."""
    chance = np.random.default_rng(seed)
    warmth, exposure = chance.uniform(-0.15, 0.15), chance.uniform(0.75, 1.1)
    drawn = {
        "table": TABLES[seed % len(TABLES)],
        "tilt_degrees": chance.uniform(0, 30),
        "gap_mm": chance.uniform(3, 10),
        "askew_degrees": chance.choice([0.5, 2, 6]),
        "falloff": chance.uniform(0.1, 0.45),
        "glare": chance.choice([0, 0.3, 0.55]),
        "tint": (exposure * (1 + warmth), exposure, exposure * (1 - warmth)),
        "gamma": chance.uniform(0.8, 1.25),
        "table_edge": chance.random() < 0.3,
    }
    return Scene(**{**drawn, **fixed})


def _noise(chance, size, cells):
    """Smooth noise with so many cells across and down."""
    values = chance.standard_normal((max(2, int(cells[1])), max(2, int(cells[0]))), dtype=np.float32)
    return cv2.resize(values, size, interpolation=cv2.INTER_CUBIC)


def _table(kind, chance, size, pixels_per_mm):
    width_mm, height_mm = np.array(size) / pixels_per_mm

    def noise(across_mm, down_mm):
        return _noise(chance, size, (width_mm / across_mm, height_mm / down_mm))

    y_mm, x_mm = np.indices(size[::-1], dtype=np.float32) / np.float32(pixels_per_mm)
    if kind == "wood":
        colour = np.array([165, 115, 70]) * chance.uniform(0.55, 1.25)
        shade = 1 + 0.06 * noise(90, 1.2) + 0.06 * noise(200, 9) + 0.04 * np.sin(y_mm + 4 * noise(150, 50))
        shade[y_mm % 170 < 0.8] *= 0.6  # the joints of the planks
    elif kind == "cloth":
        colour = chance.uniform(70, 220, 3)
        shade = 1 + 0.07 * np.sin(x_mm * 4) * np.sin(y_mm * 4) + 0.05 * noise(60, 25) + 0.04 * noise(0.7, 0.7)
    elif kind == "felt":
        colour = np.array([(35, 105, 65), (120, 30, 40), (35, 55, 110)][chance.integers(3)])
        shade = 1 + 0.1 * noise(0.6, 0.6) + 0.03 * noise(15, 15)
    elif kind == "checks":
        stripes = (x_mm % 30 < 15).astype(np.float32) + (y_mm % 30 < 15)
        return np.float32([235, 230, 225]) - stripes[..., None] * chance.uniform(15, 70, 3).astype(np.float32)
    else:
        colour, shade = np.array([228, 226, 220]), 1 + 0.008 * noise(20, 20)
    return shade[..., None] * colour.astype(np.float32)


def _lay_out(cards, scene, chance):
    """The corners of each card on the table, in millimetres, row by row."""
    card_mm = np.array([CARD_WIDTH_MM, CARD_WIDTH_MM * cards[0].height / cards[0].width])
    askew = np.radians(scene.askew_degrees)
    cell = card_mm * np.cos(askew) + card_mm[::-1] * np.sin(askew) + scene.gap_mm
    if scene.any_turn:
        cell = np.full(2, np.hypot(*card_mm) + scene.gap_mm)
    columns = min(len(cards), round(np.sqrt(len(cards) * cell[1] / cell[0] * scene.size[0] / scene.size[1])))
    laid = []
    for index in range(len(cards)):
        angle = chance.uniform(-np.pi, np.pi) if scene.any_turn else chance.uniform(-askew, askew)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        outline = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * card_mm / 2
        laid.append(outline @ turn + cell * (index % columns, index // columns))
    return np.array(laid) + (chance.normal(0, scene.bend_mm, np.shape(laid)) if scene.bend_mm else 0)


def _camera(laid_mm, scene, chance):
    """The mapping from the table to the photo, from as near as shows every card."""
    points = laid_mm.reshape(1, -1, 2)
    middle = (points.min(axis=(0, 1)) + points.max(axis=(0, 1))) / 2
    direction = chance.choice([0, chance.uniform(0, 2 * np.pi)])
    tilt = cv2.Rodrigues(-np.radians(scene.tilt_degrees) * np.array([np.cos(direction), np.sin(direction), 0]))[0]
    rotation = cv2.Rodrigues(np.array([0, 0, chance.uniform(-0.06, 0.06)]))[0] @ tilt
    focal = chance.uniform(0.55, 0.95) * np.hypot(*scene.size)
    lens = np.array([[focal, 0, scene.size[0] / 2], [0, focal, scene.size[1] / 2], [0, 0, 1]])
    margin, distance = chance.uniform(0.03, 0.1), np.ptp(points)
    while True:
        position = np.array([0, 0, distance]) - rotation[:, :2] @ middle
        mapping = lens @ np.column_stack([rotation[:, :2], position])
        shares = cv2.perspectiveTransform(points, mapping) / scene.size
        if margin < shares.min() and shares.max() < 1 - margin:
            return mapping
        distance *= 1.02


def _warp(pixels, mapping, size, border=cv2.BORDER_CONSTANT):
    """`mapping` counts from a pixel's corner, and OpenCV from its middle."""
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    return cv2.warpPerspective(pixels, np.linalg.inv(half) @ mapping @ half, size, borderMode=border)


def _lay_card(photo, card, corners, scene, shadow):
    left, top = np.maximum(corners.min(axis=0) - 40, 0).astype(int)
    right, bottom = (corners.max(axis=0) + 40).astype(int)
    part = photo[top:bottom, left:right]
    width = round(np.hypot(*(corners[1] - corners[0])))
    size = (width, round(width * card.height / card.width))
    outline = Image.new("L", (3 * size[0], 3 * size[1]))
    radius = scene.corner_radius_mm / CARD_WIDTH_MM * outline.width
    ImageDraw.Draw(outline).rounded_rectangle((0, 0, outline.width - 1, outline.height - 1), radius, 255)
    frame = np.float32([(0, 0), (size[0], 0), size, (0, size[1])])
    mapping = cv2.getPerspectiveTransform(frame, np.float32(corners - (left, top)))
    cover = _warp(np.float32(outline.reduce(3)) / 255, mapping, part.shape[1::-1])
    art = _warp(np.float32(card.convert("RGB").resize(size)), mapping, part.shape[1::-1], cv2.BORDER_REPLICATE)
    drop_mm, softness_mm, depth = shadow
    pixels_per_mm = width / CARD_WIDTH_MM
    shift = np.column_stack([np.eye(2), drop_mm * pixels_per_mm])
    shade = cv2.GaussianBlur(cv2.warpAffine(cover, shift, part.shape[1::-1]), (0, 0), softness_mm * pixels_per_mm)
    part *= 1 - depth * shade[..., None]
    part += cover[..., None] * (art - part)


def _expose(photo, scene, chance, glare_at):
    y, x = np.indices(photo.shape[:2], dtype=np.float32) / max(scene.size)
    direction = chance.uniform(0, 2 * np.pi)
    ramp = x * float(np.cos(direction)) + y * float(np.sin(direction))
    photo *= (1 - scene.falloff * (ramp - ramp.min()) / np.ptp(ramp))[..., None]
    glare_x, glare_y = map(float, glare_at / max(scene.size))
    photo += float(scene.glare) * np.exp(-((x - glare_x) ** 2 + (y - glare_y) ** 2) / 0.004)[..., None] * (255 - photo)
    photo = 255 * (photo * np.float32(scene.tint) / 255).clip(0, 1) ** float(scene.gamma)
    photo = cv2.GaussianBlur(photo, (0, 0), chance.uniform(0.5, 1.1))
    photo += 3 * chance.standard_normal(photo.shape, dtype=np.float32)
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(buffer := io.BytesIO(), "JPEG", quality=88)
    return Image.open(buffer)


def photograph(cards, scene, seed=0):
    """The photo, and each card's corners on it, clockwise from the card's own top left."""
    chance = np.random.default_rng(seed)
    laid_mm = _lay_out(cards, scene, chance)
    camera = _camera(laid_mm, scene, chance)
    truth = list(cv2.perspectiveTransform(laid_mm, camera))

    frame = np.array([[(0, 0), (scene.size[0], 0), scene.size, (0, scene.size[1])]], float)
    seen_mm = cv2.perspectiveTransform(frame, np.linalg.inv(camera))[0]
    origin, extent = seen_mm.min(axis=0), np.ptp(seen_mm, axis=0)
    pixels_per_mm = min(max(scene.size), 2000) / extent.max()
    table = _table(scene.table, chance, tuple(map(int, extent * pixels_per_mm)), pixels_per_mm)
    if scene.table_edge:
        table[:, int((laid_mm[..., 0].max() + 12 - origin[0]) * pixels_per_mm) :] = chance.uniform(20, 120, 3)
    to_mm = np.array([[1 / pixels_per_mm, 0, origin[0]], [0, 1 / pixels_per_mm, origin[1]], [0, 0, 1]])
    photo = _warp(table, camera @ to_mm, scene.size, cv2.BORDER_REFLECT)

    shadow = (chance.uniform(-1.2, 1.2, 2), chance.uniform(0.2, 1.2), chance.uniform(0.2, 0.5))
    for card, corners in zip(cards, truth, strict=True):
        _lay_card(photo, card, corners, scene, shadow)
    glare_at = truth[chance.integers(len(truth))][chance.integers(4)] * 0.6 + np.mean(truth, axis=(0, 1)) * 0.4
    return _expose(photo, scene, chance, glare_at), truth
