from dixit_cards.cli.merge import mixing_command
from dixit_cards.decks.recipe import Setup

command = mixing_command(
    Setup.REPLACE,
    """The base supplies the pieces and none of its cards. The recipe is a file that you can edit.

    Examples:
      dixit replace dixit harmonies --name harmonies-only
      dixit replace odyssey harmonies quest --name newer --size 120 --seed 7
    """,
)
