"""Limits on input. Each is far above what people bring, and is checked before the memory is spent."""

MIB = 1024 * 1024

PICTURE_PIXELS = 250_000_000
CARDS_PER_SET = 10_000
PICTURE_BYTES = 768 * MIB  # the most pixels, uncompressed
ARCHIVE_BYTES = 8 * 1024 * MIB
FILES_PER_SOURCE = 100_000

YAML_BYTES = 16 * MIB
YAML_DEPTH = 32
YAML_VALUES = 1_000_000  # counted with every alias expanded

NAME_CHARACTERS = 60
DECK_NESTING = 32

CLUE_CHARACTERS = 1_000
PLAYER_CHARACTERS = 40
RECORD_BYTES = 64 * MIB
