from dixit_cards.cli.decks.mixing import mixing_command
from dixit_cards.decks.recipe import Setup

command = mixing_command(
    Setup.MERGE,
    """The base's cards and the sets' are shuffled together. Name only a base to filter one box.
    The recipe is a file that you can edit.

    Examples:
      dixit merge dixit harmonies --name family-night
      dixit merge dixit quest mirrors --name tonight --players 6
      dixit merge dixit quest mirrors --name next-week --players 6 --without tonight --freeze
      dixit merge dixit --name kids --exclude scary
      dixit merge odyssey quest --name gentle --exclude quest/17,23 --sample odyssey=40
    """,
)
