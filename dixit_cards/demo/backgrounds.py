"""The scenery behind the motifs: skies and weather, ground and water, and rooms.

Each public function paints one kind, and a scene names it. The numbers were chosen by eye.
"""

import numpy as np
from PIL import Image

from dixit_cards.demo.canvas import (
    BLADE,
    DASH,
    DISC,
    DOT,
    HEIGHT,
    LEAF,
    SPARKLE,
    WIDTH,
    Canvas,
    Dab,
    Floats,
    circle,
    mottle,
    points,
    rectangle,
    spline,
    stamps,
    stroke,
)
from dixit_cards.demo.colours import PAINTS, WHITE, Colour, Ramp, mix

_X, _Y = np.meshgrid(np.linspace(0, WIDTH, 96), np.linspace(0, HEIGHT, 144))  # a coarse grid over the card
_RIDGE_X = np.linspace(-2, WIDTH + 2, 160)  # where the height of a ridge is given


def scatter(canvas: Canvas, count: int, top: float = 0, bottom: float = HEIGHT) -> Floats:
    return canvas.rng.uniform((-2, top), (WIDTH + 2, bottom), (count, 2))


# Skies, and the weather in front of them.


def sky(canvas: Canvas, horizon: float) -> None:
    mood = canvas.mood
    glare = np.exp(-np.hypot(_X - canvas.sun.x, _Y - canvas.sun.y) / 34)
    if "underwater" in mood.words:
        glare = -0.4 * glare
    height = np.clip(_Y / horizon, 0, 1.1) ** 1.3
    wisps = mottle(canvas.rng, (144, 96), 5, 1.3)
    tones = 0.04 + 0.7 * height + 0.36 * glare + 0.03 * wisps + 0.07 * np.clip(wisps - 0.6, 0, 1)
    canvas.wash(tones, (mood.zenith, mood.sky, mood.horizon))


def stars(canvas: Canvas, bottom: float = 100) -> None:
    rng, light = canvas.rng, canvas.mood.light
    bright = scatter(canvas, 11, 0, bottom * 0.85)
    sizes = rng.uniform(0.7, 1.9, 11)
    canvas.dabs(
        [
            (stamps(DOT[::2], scatter(canvas, 220, 0, bottom), rng.uniform(0.02, 0.12, 220)), light, 0.55),
            (stamps(DOT, scatter(canvas, 50, 0, bottom * 0.9), rng.uniform(0.1, 0.26, 50)), light, 0.9),
            (stamps(SPARKLE, bright, sizes), PAINTS["pearl"], 1),
        ]
    )
    for place, size in zip(bright, sizes, strict=True):
        canvas.glow(place, size * 2.4, light, 0.45)


def swirls(canvas: Canvas) -> None:
    """Brush strokes that circle the sun or moon."""
    rng, mood, batches = canvas.rng, canvas.mood, []
    # A stroke's outline has seven points out along its outer side, and five back along its inner one.
    along = np.concatenate([np.linspace(0, 1, 7), np.linspace(1, 0, 7)[1:-1]])
    side = np.array([1] * 7 + [-1] * 5)
    for colour, opacity in ((mood.zenith, 0.22), (mood.horizon, 0.25), (mood.light, 0.2)):
        radius, start = rng.uniform(10, 105, (130, 1)), rng.uniform(0, 2 * np.pi, (130, 1))
        swell = np.sin(along * np.pi) * side * rng.uniform(0.2, 0.65, (130, 1))
        distance = radius + swell + along
        angle = start + along * rng.uniform(9, 24, (130, 1)) / radius
        marks = np.stack([distance * np.cos(angle), distance * np.sin(angle)], axis=-1)
        batches.append((marks + canvas.sun, colour, opacity))
    canvas.dabs(batches)


def rays(canvas: Canvas) -> None:
    """A sunburst."""
    wedge = points([(0, 0), (170, -13), (170, 13)])
    turns = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    canvas.dabs([(stamps(wedge, np.tile(canvas.sun, (20, 1)), 1, turns), canvas.mood.light, 0.13)])


def beams(canvas: Canvas) -> None:
    """Shafts of light from above."""
    angle = np.arctan2(_X - canvas.sun.x, _Y + 40)
    shafts = np.interp(angle, np.linspace(-1.2, 1.2, 46), canvas.rng.random(46) ** 2)
    canvas.veil(shafts * 0.5 * (1 - _Y / HEIGHT) ** 1.2, 0, HEIGHT, canvas.mood.light)


def aurora(canvas: Canvas, level: float = 55) -> None:
    green = mix(PAINTS["teal"], (120, 255, 180), 0.8)
    for colour, lift, opacity in ((PAINTS["pink"], 20, 0.5), (green, 0, 0.95)):
        hem = level - lift + 11 * np.sin(_X / 17 + canvas.rng.uniform(0, 6)) + (_X - 50) * 0.2
        pleats = 0.8 + 0.13 * mottle(canvas.rng, (144, 96), 0.3, 14)
        curtain = np.exp(np.minimum((_Y - hem) / 17, (hem - _Y) / 2)) * pleats
        canvas.veil(curtain[:96] * opacity, 0, 100, colour)


def rainbow(canvas: Canvas, x: float, y: float, radius: float) -> None:
    arc = circle(120)[52:]
    paints = ("red", "orange", "lamp", "lime", "blue", "violet")
    canvas.dabs(
        [
            (stroke(arc * (radius - 2.3 * n) + (x, y), [2.7])[None], mix(PAINTS[paint], WHITE, 0.2), 0.6)
            for n, paint in enumerate(paints)
        ]
    )


def _billows(canvas: Canvas, places: Floats, radii: Floats, depth: float, floor: float = 0) -> None:
    mood = canvas.mood
    puffs = list(stamps(DISC, places, radii))
    if floor:
        puffs.append(np.vstack([places, [(places[-1, 0], floor), (places[0, 0], floor)]]))
    if area := canvas.area(puffs):
        x, y = np.meshgrid(*(np.linspace(area.low[n], area.high[n], 56) / canvas.unit_px for n in (0, 1)))
        # For each point of the grid and each puff. The light comes from above, so only a puff's upper edge counts.
        across, above = x[..., None] - places[:, 0], np.minimum(y[..., None] - places[:, 1], 0)
        below_edge = (radii - np.hypot(across, above)).max(axis=-1).clip(0)
        tones = 0.2 + 0.75 * np.exp(-below_edge / 7) - np.linspace(0, 0.2, 56)[:, None]
        canvas.shade(area, tones + 0.04 * mottle(canvas.rng, (56, 56), 2, 4))
        top = mix(mood.light, mood.horizon, 0.25 + mood.darkness * 0.8)
        under = mix(mix(mood.sky, mood.zenith, depth * 0.6), top, 0.2)
        canvas.paint(area, (under, mix(under, top, 0.62), top))


def clouds(canvas: Canvas, level: float, rows: float = 3) -> None:
    """A sea of cloud from `level` down."""
    rng = canvas.rng
    step = (HEIGHT - level) / rows
    for row in range(int(rows)):
        count = 15 - row * 3
        x = np.linspace(-6, WIDTH + 6, count) + rng.normal(0, 1.5, count)
        radii = rng.uniform(0.55, 1.0, count) * 112 / count
        y = level + step * row + radii * 0.7 + 4 * np.sin(x / 19 + rng.uniform(0, 6))
        _billows(canvas, np.column_stack([x, y]), radii, row / rows, level + step * (row + 1) + 18)


def wisps(canvas: Canvas, top: float = 10, bottom: float = 70) -> None:
    """A few long, thin clouds."""
    rng, mood = canvas.rng, canvas.mood
    colour = mix(mood.light, mood.horizon, 0.3 + mood.darkness)
    for n, y in enumerate(np.linspace(top, bottom, 4)):
        x, length = (15 if n % 2 else 85) + rng.normal(0, 14), rng.uniform(15, 27)
        along = np.linspace(-1, 1, 9)
        radii = length * 0.2 * (1.15 - np.abs(along)) * rng.uniform(0.6, 1.2, 9)
        puffs = stamps(DISC * (1.7, 1), np.column_stack([x + along * length * 0.8, y - radii * 0.45]), radii)
        puffs[..., 1] = np.minimum(puffs[..., 1], y)
        air = mix(mood.zenith, mood.sky, min(1, 0.4 + y / 60))
        canvas.fill(puffs, (mix(air, colour, 0.15), mix(air, colour, 0.85)), np.linspace(1, 0, 8)[:, None])


def mist(canvas: Canvas, level: float) -> None:
    band = np.sin(np.linspace(0, np.pi, 40))[:, None] ** 2
    thickness = band * (0.5 + 0.14 * mottle(canvas.rng, (40, 60), 3, 1.5))
    canvas.veil(thickness, level - 14, level + 14, canvas.mood.horizon)


def rain(canvas: Canvas, top: float = 0, left: float = -2, right: float = 102, bottom: float = 150) -> None:
    count = int((right - left) * (bottom - top) / 42)
    drops = canvas.rng.uniform((left, top), (right, bottom), (count, 2))
    marks = stamps(DASH * (1, 0.45), drops, canvas.rng.uniform(1.2, 3.4, count), 1.72)
    canvas.dabs([(marks, canvas.mood.light, 0.42)])


def snow(canvas: Canvas) -> None:
    rng = canvas.rng
    fine = stamps(DOT, scatter(canvas, 260), rng.uniform(0.08, 0.34, 260))
    near = stamps(DOT, scatter(canvas, 36), rng.uniform(0.4, 0.75, 36))
    canvas.dabs([(fine, WHITE, 0.85), (near, WHITE, 0.6)])


def fireflies(canvas: Canvas, top: float = 70, bottom: float = 145) -> None:
    places, sizes = scatter(canvas, 30, top, bottom), canvas.rng.uniform(0.15, 0.45, 30)
    for place, size in zip(places, sizes, strict=True):
        canvas.glow(place, size * 8, PAINTS["lamp"], 0.7)
    canvas.dabs([(stamps(DOT, places, sizes), PAINTS["pearl"], 1)])


def bubbles(canvas: Canvas) -> None:
    places, sizes = scatter(canvas, 46), 0.3 + canvas.rng.random(46) ** 3 * 1.9
    corners = circle(18)
    rim = stroke(np.vstack([corners, corners[:1]]), [0.04, 0.16, 0.04])
    glints = stamps(DOT, places - sizes[:, None] * 0.38, sizes * 0.17)
    canvas.dabs([(stamps(rim, places, sizes), canvas.mood.light, 0.45), (glints, WHITE, 0.8)])


def _blown(canvas: Canvas, paints: tuple[str, ...], length: float) -> None:
    rng = canvas.rng
    leaves = [
        stamps(LEAF * (1, 1.4), scatter(canvas, 22), rng.uniform(0.4, 1, 22) * length, rng.normal(0.6, 0.8, 22))
        for _ in paints
    ]
    canvas.dabs([(marks, canvas.mood.lit(PAINTS[p]), 0.9) for marks, p in zip(leaves, paints, strict=True)])


def autumn(canvas: Canvas) -> None:
    _blown(canvas, ("red", "orange", "gold"), 3.4)


def petals(canvas: Canvas) -> None:
    _blown(canvas, ("pink", "white", "pink"), 2.2)


# Ground and water. Each begins at a level and runs to the foot of the card, far layers first.


def _distant(canvas: Canvas, colour: Colour, haze: float) -> Ramp:
    air = mix(canvas.mood.horizon, canvas.mood.sky, 0.45)
    return canvas.mood.ramp(colour).hazed(air, haze)


def _layer(canvas: Canvas, ridge: Floats, ramp: tuple[Colour, ...], bottom: float = HEIGHT + 1) -> None:
    """Land under a ridge line, lightest along the crest."""
    depth = (np.linspace(ridge.min(), bottom, 48)[:, None] - ridge[::2]).clip(0)
    tones = 0.44 + 0.34 * np.exp(-depth / 7) - depth / 170 + 0.04 * mottle(canvas.rng, (48, 80), 6, 2)
    canvas.fill([np.vstack([np.column_stack([_RIDGE_X, ridge]), [(102, bottom), (-2, bottom)]])], ramp, tones)


def _rolling(canvas: Canvas, level: float, height: float) -> Floats:
    phase, length = canvas.rng.uniform(0, 6.3, 2), canvas.rng.uniform(15, 24)
    return points(level + height * (np.sin(_RIDGE_X / length + phase[0]) + 0.3 * np.sin(_RIDGE_X / 8 + phase[1])))


def _ground(canvas: Canvas, level: float, colour: Colour) -> Floats:
    """Three ridges. The nearest lies within 2 of `level`, so anything lower stands on it."""
    _layer(canvas, _rolling(canvas, level - 11, 4), _distant(canvas, colour, 0.66), level + 2)
    _layer(canvas, _rolling(canvas, level - 5, 3.2), _distant(canvas, colour, 0.36), level + 3)
    ridge = _rolling(canvas, level, 1.5)
    _layer(canvas, ridge, _distant(canvas, colour, 0.04))
    canvas.ground = level - 2
    return ridge


def _grass(canvas: Canvas, ridge: Floats, flowers: int) -> None:
    rng, ramp = canvas.rng, canvas.mood.ramp(canvas.mood.land)

    def sown(count: int) -> tuple[Floats, Floats]:
        x, near = rng.uniform(0, WIDTH, count), rng.random(count) ** 1.4
        top = np.interp(x, _RIDGE_X, ridge) + 0.4
        return np.column_stack([x, top + near * (HEIGHT + 3 - top)]), 0.9 + near * 3

    batches: list[Dab] = []
    for colour in (ramp.shade, ramp.light, ramp.base, ramp.highlight):
        places, sizes = sown(40)
        tufts = np.repeat(places, 3, axis=0) + rng.normal(0, 0.25, (120, 2))
        batches.append((stamps(BLADE, tufts, np.repeat(sizes, 3), rng.normal(-1.65, 0.35, 120)), colour, 0.6))
    for paint in ("white", str(rng.choice(["red", "gold", "pink"]))):
        places, sizes = sown(flowers)
        turns = np.tile(np.arange(5) * 1.257, flowers)  # five petals, a fifth of a turn apart
        blooms = stamps(LEAF * (1, 1.7), np.repeat(places, 5, axis=0), np.repeat(sizes, 5) * 0.28, turns)
        batches += [(blooms, canvas.mood.lit(PAINTS[paint]), 0.9), (stamps(DOT, places, sizes * 0.05), ramp.deep, 1)]
    canvas.dabs(batches)


def meadow(canvas: Canvas, level: float) -> None:
    _grass(canvas, _ground(canvas, level, canvas.mood.land), 26)


def hill(canvas: Canvas, x: float, y: float) -> None:
    """One round hill whose top is at x, y."""
    _layer(canvas, _rolling(canvas, y + 5, 4), _distant(canvas, canvas.mood.land, 0.55))
    ridge = y - 1 + 34 * (1 - np.exp(-(((_RIDGE_X - x) / 62) ** 2)))
    _layer(canvas, ridge, _distant(canvas, canvas.mood.land, 0))
    _grass(canvas, ridge, 12)
    canvas.ground = y - 1


def _ripples(canvas: Canvas, level: float, count: int, colours: tuple[Colour, ...], opacity: float) -> None:
    batches: list[Dab] = []
    for colour in colours:
        near = canvas.rng.random(count) ** 1.7
        places = np.column_stack([canvas.rng.uniform(0, WIDTH, count), level + 1 + near * (HEIGHT - level)])
        batches.append((stamps(DASH * (1, 0.6), places, 1.5 + near * canvas.rng.uniform(2, 8, count)), colour, opacity))
    canvas.dabs(batches)


def desert(canvas: Canvas, level: float) -> None:
    sand = canvas.mood.lit(mix(PAINTS["tan"], PAINTS["gold"], 0.4))
    sand = mix(sand, canvas.mood.land, canvas.mood.darkness * 0.8)
    _ground(canvas, level, sand)
    ramp = canvas.mood.ramp(sand)
    _ripples(canvas, level + 2, 50, (ramp.shade, ramp.highlight), 0.3)


def drifts(canvas: Canvas, level: float) -> None:
    _ground(canvas, level, mix(canvas.mood.lit(PAINTS["white"]), canvas.mood.sky, 0.16))
    _ripples(canvas, level + 2, 24, (WHITE, canvas.mood.sky), 0.25)


def mountains(canvas: Canvas, level: float, height: float = 30) -> None:
    rng, mood = canvas.rng, canvas.mood
    for haze, count, scale in ((0.68, 4, 1.0), (0.42, 3, 0.66)):
        ramp = _distant(canvas, mix(mood.water, mood.shadow, 0.25), haze)
        for x in rng.permutation(np.linspace(4, 96, count) + rng.normal(0, 7, count)):
            tall = height * scale * rng.uniform(0.7, 1.15)
            drop = np.linspace(0, 1, 8)[:, None]
            left, spine, right = (
                (x, level - tall) + drop * (tall * lean, tall + 8) + rng.normal(0, tall / 34, (8, 2)) * np.sign(drop)
                for lean in (-1.05, rng.normal(0, 0.2), 1.05)
            )
            area = canvas.area([np.vstack([left[::-1], right])])
            if area:
                canvas.shade(area, np.linspace(0.2, 0.8, 8)[:, None])
                canvas.paint(area, ramp[1:])
                cap = np.vstack(
                    [
                        left[2::-1],
                        right[:3],
                        spine[2:3] + points((tall / 7, -3)),
                        spine[3:4],
                        spine[2:3] - (tall / 7, 3),
                    ]
                )
                canvas.flat(canvas.area([cap], area), mood.light, round(0.6 - mood.darkness * 0.6, 2))
                dark = left if canvas.sun.x > x else right
                canvas.flat(canvas.area([np.vstack([dark[::-1], spine])], area), mood.shadow, 0.16)


def pines(canvas: Canvas, level: float, height: float = 22) -> None:
    rng = canvas.rng
    tiers = [(w * side, -1 + n / 7) for n in range(1, 8) for w, side in ((n * 0.036, 1), (n * 0.018, 0.9))]
    half = points([(0, -1), *tiers, (0.02, 0.3)])
    tree = np.vstack([half, half[::-1] * (-1, 1)])
    green = mix(canvas.mood.lit(PAINTS["pine"]), canvas.mood.shadow, 0.35)
    batches: list[Dab] = []
    for haze, count, scale in ((0.7, 26, 0.75), (0.45, 15, 0.9), (0.18, 7, 1.15)):
        places = scatter(canvas, count, level - 2, level + 1)
        trees = stamps(tree, places, rng.uniform(0.6, 1.1, count) * height * scale)
        batches.append((trees, _distant(canvas, green, haze).base, 1))
    canvas.dabs(batches)


def forest(canvas: Canvas, level: float) -> None:
    """Tall trunks that leave a clearing in the middle."""
    rng, bark = canvas.rng, mix(canvas.mood.land, canvas.mood.shadow, 0.6)
    for haze, width, places in (
        (0.8, 1.5, np.linspace(3, 97, 11)),
        (0.55, 2.8, (6, 19, 33, 72, 86, 97)),
        (0.15, 6.5, (3, 96)),
    ):
        limbs = []
        for x in points(places) + rng.normal(0, 2, len(places)):
            trunk = spline(np.column_stack([x + rng.normal(0, 1.3, 5), np.linspace(level + 6, -6, 5)]))
            limbs.append(stroke(trunk, [width * 1.6, width, width * 0.9, width * 0.7]))
            for fork, side in zip(rng.integers(14, 34, 2), (-1, 1), strict=True):
                bough = trunk[fork] + points([(0, 0), (side * 6, -7), (side * 10, -19), (side * 17, -30)])
                limbs.append(stroke(spline(bough)[::2], [width * 0.5, 0.1]))
        canvas.fill(limbs, _distant(canvas, bark, haze), np.linspace(0.2, 0.75, 8)[:, None])


def skyline(canvas: Canvas, level: float, height: float = 24) -> None:
    rng = canvas.rng
    batches: list[Dab] = []
    for haze, scale in ((0.62, 1.0), (0.3, 0.62)):
        houses, panes, x = [], [], -4.0
        while x < WIDTH:
            wide, top = rng.uniform(5, 9), level - height * scale * rng.uniform(0.45, 1)
            gable = (x + wide / 2, top - wide * rng.choice([0.4, 0.7, 1.6]))
            houses.append([(x, level + 6), (x, top), gable, (x + wide, top), (x + wide, level + 6)])
            panes += [
                (x + wide * s, y) for s in (0.3, 0.7) for y in np.arange(top + 2, level, 3.6) if rng.random() < 0.5
            ]
            x += wide * 0.95
        batches.append((points(houses), _distant(canvas, canvas.mood.shadow, haze).base, 1))
        batches.append((stamps(rectangle(-0.4, -0.7, 0.4, 0.7), points(panes), 1), PAINTS["lamp"], 1.1 - haze))
    canvas.dabs(batches)


def lake(canvas: Canvas, level: float) -> None:
    """Still water that mirrors whatever has been painted above it."""
    image, mood = canvas.image, canvas.mood
    shore = int(level * canvas.unit_px)
    above = image.crop((0, max(0, 2 * shore - image.height), image.width, shore))
    mirrored = above.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    image.paste(mirrored, (0, shore))
    for y in range(0, mirrored.height, 3):
        sway = (np.sin(y**0.8 * 0.7) + canvas.rng.normal(0, 0.5)) * (0.15 + y / image.height * 2) * canvas.unit_px
        image.paste(mirrored.crop((0, y, image.width, min(y + 3, mirrored.height))), (int(sway), shore + y))
    canvas.veil(np.linspace(0.3, 0.72, 32)[:, None], level, HEIGHT, mix(mood.water, mood.shadow, 0.25))
    _ripples(canvas, level, 44, (mood.light, mood.horizon), 0.25)


def sea(canvas: Canvas, level: float) -> None:
    mood, rng = canvas.mood, canvas.rng
    deep = mix(mood.water, mood.shadow, 0.6)
    ramp = (deep, mood.water, mix(mood.water, mood.horizon, 0.6))
    tones = np.linspace(0.95, 0.2, 64)[:, None] + 0.07 * mottle(rng, (64, 48), 20, 3)
    canvas.fill([rectangle(-1, level, 101, HEIGHT + 1)], ramp, tones)
    _ripples(canvas, level, 90, (deep, mood.horizon), 0.33)
    near = rng.random(80) ** 1.5
    path = np.column_stack([canvas.sun.x + rng.normal(0, 3 + near * 7), level + 0.4 + near * (HEIGHT - level)])
    canvas.dabs([(stamps(DASH * (1, 0.8), path, 1 + near * rng.uniform(1, 4, 80)), mood.light, 0.6)])


def waves(canvas: Canvas, level: float, rows: float = 3) -> None:
    """Near swells, for a hull or a swimmer to sit in."""
    mood, rng = canvas.mood, canvas.rng
    step = (HEIGHT - level) / rows
    for row in range(int(rows)):
        phase = _RIDGE_X / (6.5 + row * 2.2) + rng.uniform(0, 6)
        crests = np.abs(np.sin(phase + 0.35 * np.cos(2 * phase)))
        ridge = _rolling(canvas, level + row * step, 0.9) + (crests - 0.65) * (3.4 + row * 1.3)
        colour = mix(mix(mood.water, mood.horizon, 0.14), mood.shadow, row * 0.13)
        _layer(canvas, ridge, mood.ramp(colour), min(HEIGHT + 1, level + (row + 1) * step + 6))
        line = np.column_stack([_RIDGE_X, ridge])
        foam = stroke(line, (0.1 + (1 - crests) ** 2 * 1.2).tolist())
        spray = line[rng.integers(len(_RIDGE_X), size=70)] + rng.normal(0, 0.8, (70, 2))
        veins = points([stroke(line + points((n, n * 1.9)), (0.35 * rng.random(14) ** 2).tolist()) for n in (1, 2)])
        marks = stamps(DOT, spray, rng.uniform(0.03, 0.22, 70))
        canvas.dabs([(foam[None], mood.light, 0.8), (marks, mood.light, 0.6), (veins, mood.light, 0.22)])


def road(canvas: Canvas, x: float, y: float) -> None:
    """A path that winds from the foot of the card up to x, y."""
    near = np.linspace(0, 1, 50)
    middle = x + (50 - x) * near + np.sin(near**0.7 * 7) * near * 17
    half, down = 1.2 + near**1.5 * 15, y + near**1.6 * (HEIGHT + 1 - y)
    outline = np.vstack([np.column_stack([middle - half, down]), np.column_stack([middle + half, down])[::-1]])
    colour = mix(canvas.mood.lit(PAINTS["cream"]), canvas.mood.land, 0.3)
    canvas.fill([outline], canvas.mood.ramp(colour), np.linspace(0.8, 0.35, 8)[:, None])


def _frond(canvas: Canvas, root: Floats, heading: float, length: float, leaf: float, colour: Colour) -> list[Dab]:
    angles = heading + np.linspace(0, canvas.rng.normal(0, 0.6), 14)
    stem = root + np.cumsum(np.column_stack([np.cos(angles), np.sin(angles)]), axis=0) * length / 14
    sizes = leaf * np.linspace(1, 0.35, 14)
    leaves = np.vstack([stamps(LEAF, stem, sizes, angles + side) for side in (-0.85, 0.85)])
    return [(stroke(stem, [0.5, 0.15])[None], colour, 1), (leaves, colour, 1)]


def _fronds(canvas: Canvas, y: float, heading: float, inward: float) -> None:
    rng, mood = canvas.rng, canvas.mood
    for x, side in ((0, 1), (WIDTH, -1)):
        batches: list[Dab] = []
        for n in range(7):
            colour = mix(mood.ramp(mood.land).light, mood.shadow, 0.3 + n * 0.1)
            root = points((x + side * rng.uniform(-3, 9), y))
            turn = heading + side * inward * rng.uniform(0, 1.1)
            batches += _frond(canvas, root, turn, rng.uniform(18, 36) - n, 5.5, colour)
        canvas.dabs(batches)


def ferns(canvas: Canvas) -> None:
    _fronds(canvas, HEIGHT + 3, -np.pi / 2, 0.8)


def boughs(canvas: Canvas) -> None:
    _fronds(canvas, -3, np.pi / 2, -1.2)


def seabed(canvas: Canvas, level: float) -> None:
    rng, mood = canvas.rng, canvas.mood
    rise = np.linspace(0, 1, 30)
    for haze, count in ((0.7, 12), (0.25, 7)):
        weeds = []
        for x in 50 + rng.choice([-1, 1], count) * rng.uniform(22, 52, count):
            sway = x + np.sin(rise * rng.uniform(7, 13) + x) * 2.2
            weeds.append(stroke(np.column_stack([sway, level + 5 - rise * rng.uniform(25, 75)]), [1, 2.6, 1.6, 0.1]))
        canvas.dabs([(points(weeds), _distant(canvas, mood.lit(PAINTS["green"]), haze).base, 0.85)])
    _layer(canvas, _rolling(canvas, level, 1.5), mood.ramp(mix(mood.land, mood.lit(PAINTS["tan"]), 0.3)))
    pebbles = [
        (stamps(DOT * (1.4, 0.8), scatter(canvas, 14, level + 3), rng.uniform(0.3, 1.1, 14)), mood.lit(PAINTS[p]), 0.6)
        for p in ("pink", "navy", "cream")
    ]
    canvas.dabs(pebbles)
    canvas.ground = level - 2


# Floors, walls and curtains.


def tiles(canvas: Canvas, level: float) -> None:
    """A chequered floor."""
    mood = canvas.mood
    pale = mix(mood.lit(PAINTS["cream"]), mood.sky, mood.darkness * 0.7)
    canvas.fill([rectangle(-1, level, 101, HEIGHT + 1)], mood.ramp(pale), np.linspace(0.7, 0.25, 8)[:, None])
    near = 1 / np.linspace(4.4, 0.9, 10)
    y = level + (near - near[0]) / (1 - near[0]) * (HEIGHT - level)
    squares = [
        [(50 + (column + dx) * 21 * near[row + dy], y[row + dy]) for dx, dy in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for row in range(9)
        for column in range(-12, 12)
        if (row + column) % 2 == 1
    ]
    canvas.dabs([(points(squares), mix(mood.shadow, mood.water, 0.4), 0.66)])
    canvas.veil(np.linspace(0.6, 0, 16)[:, None], level, level + 14, mood.horizon)
    canvas.ground = level


def room(canvas: Canvas, level: float) -> None:
    """Wallpaper and floorboards."""
    mood = canvas.mood
    stripes = points([rectangle(x, 0, x + 6.2, level) for x in np.arange(-3, 102, 12.5)])
    sprigs = points([(x, y + x % 25 / 2) for x in np.arange(6.3, 100, 12.5) for y in np.arange(-6, level, 12.5)])
    leaves = [(stamps(LEAF, sprigs, 2.3, turn), mood.light, 0.2) for turn in (-0.6, -1.57, -2.54)]
    canvas.dabs([(stripes, mood.shadow, 0.1), *leaves])
    wood = mood.ramp(mix(mood.lit(PAINTS["wood"]), mood.shadow, mood.darkness * 0.6))
    tones = np.linspace(0.65, 0.2, 24)[:, None] + 0.06 * mottle(canvas.rng, (24, 60), 0.5, 12)
    canvas.fill([rectangle(-1, level, 101, HEIGHT + 1)], wood, tones)
    gaps = [[(50 + n * 8, level), (50 + n * 17, 151), (50.4 + n * 17, 151)] for n in range(-6, 7)]
    canvas.dabs([(points(gaps), wood.deep, 0.7)])
    canvas.fill([rectangle(-1, level - 4, 101, level)], wood, np.linspace(0.9, 0.1, 6)[:, None])
    canvas.ground = level


def curtains(canvas: Canvas) -> None:
    drape = points([(-2, -2), (34, -2), (27, 34), (13, 76), (5, 96), (10, 122), (12, 152), (-2, 152)])
    outline = spline(drape, [True, True, False, False, True, False, True, True], closed=True)
    y = np.linspace(-2, 152, 60)[:, None]
    across = np.linspace(0, 36, 70) / (np.interp(y, drape[1:7, 1], drape[1:7, 0]) + 2)
    folds = 0.36 + 0.2 * np.sin(across * 25) + 0.1 * across.clip(0, 1)
    ramp = canvas.mood.ramp(canvas.mood.lit(mix(PAINTS["red"], PAINTS["wine"], 0.4)))
    canvas.fill([outline], ramp, folds)
    canvas.fill([outline * (-1, 1) + (WIDTH, 0)], ramp, folds[:, ::-1])
