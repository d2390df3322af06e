"""How players are told apart on a screen: by a colour, and by a short name where many stand side by side."""

from collections.abc import Sequence
from os.path import commonprefix

from dixit_cards.tables.language import translatable

LONGEST = 12  # characters; three such names fit across a phone
_HEAD = 4  # kept from the start of a name that differs from another only later
_ELLIPSIS = "…"

# In the order in which they are handed out.
COLOURS = {
    translatable("red"): "#f2645a",
    translatable("blue"): "#4da3ff",
    translatable("yellow"): "#e8c21a",
    translatable("green"): "#4cc36b",
    translatable("purple"): "#b184f5",
    translatable("orange"): "#f5923e",
    translatable("turquoise"): "#2cc8c0",
    translatable("pink"): "#f78ac0",
    translatable("lime"): "#a4cf3a",
    translatable("brown"): "#c0916b",
    translatable("grey"): "#a3a9b5",
    translatable("indigo"): "#8590fa",
}


def _shortened(name: str, others: Sequence[str], longest: int) -> str:
    if len(name) <= longest:
        return name
    shared = max((len(commonprefix([name, other])) for other in others), default=0)  # noqa: RUF071
    kept = longest - len(_ELLIPSIS)
    if shared < kept:
        return name[:kept].rstrip() + _ELLIPSIS
    # Show the first letter that differs, from the start of its word if that is near.
    room = kept - _HEAD
    word_start = name.rfind(" ", 0, shared + 1) + 1
    around_difference = min(shared - room // 2, len(name) - room)
    start = word_start if shared - word_start < room else around_difference
    rest = name[start:]
    if len(rest) > room:
        rest = rest[:room].rstrip() + _ELLIPSIS
    return name[:_HEAD].rstrip() + _ELLIPSIS + rest


def short_names(names: Sequence[str], longest: int = LONGEST) -> dict[str, str]:
    """Different names stay different: those that cannot be told apart when short are left whole.

    >>> list(short_names(["Ana", "Grandmother Josephine", "Grandmother Marie", "Maximiliana Smith"]).values())
    ['Ana', 'Gran…Josephi…', 'Gran…Marie', 'Maximiliana…']
    """
    short = {name: _shortened(name, [other for other in names if other != name], longest) for name in names}
    forms = list(short.values())
    return {name: form if forms.count(form) == 1 else name for name, form in short.items()}
