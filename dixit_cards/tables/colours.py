"""The players' colours, in the order in which they are handed out."""

from dixit_cards.tables.language import Language, translatable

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


def colour_name(language: Language, colour: str) -> str:
    return language.gettext(colour)
