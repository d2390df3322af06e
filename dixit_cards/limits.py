"""Limits on input. Each is far above normal use, and is checked before memory or disk space is spent."""

MIB = 1024 * 1024
GIB = 1024 * MIB

PICTURE_PIXELS = 250_000_000
CARDS_PER_SET = 10_000
PICTURE_BYTES = 768 * MIB  # room for the largest picture, uncompressed
ARCHIVE_BYTES = 8 * GIB
FILES_PER_SOURCE = 100_000
LOOK_ALIKE_PAIRS = 10_000

UNDO_STEPS = 100
UNDO_BYTES = 2 * GIB

TABLE_BYTES = 16 * MIB
YAML_BYTES = 16 * MIB
YAML_DEPTH = 32
YAML_VALUES = 1_000_000  # counted with every alias expanded

NAME_CHARACTERS = 60
TITLE_CHARACTERS = 200  # also of an artist
NOTE_CHARACTERS = 5_000
DECK_NESTING = 32

CLUE_CHARACTERS = 1_000
PLAYER_CHARACTERS = 40
RECORD_BYTES = 64 * MIB

REQUEST_BYTES = 16 * 1024
EDIT_REQUEST_BYTES = 4 * MIB  # it may name every card of a deck
REQUEST_SECONDS = 10
CONNECTIONS = 256
POLLS_PER_SEAT = 4  # pages that wait for news at one time
ONLOOKER_POLLS = 32
REQUESTS_PER_SECOND, REQUEST_BURST = 100, 1_000  # for each address
WRONG_CODES_PER_SECOND, WRONG_CODE_BURST = 1, 20
