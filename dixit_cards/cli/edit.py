import typer

from dixit_cards.cli.options import DeckName, NoOpen, PagePort, library_of
from dixit_cards.cli.output import remark, say
from dixit_cards.editor.routes import DeckEditor


def command(ctx: typer.Context, name: DeckName, port: PagePort = None, no_open: NoOpen = False) -> None:
    """Shows the cards as they will print. Each change is saved at once, and `dixit undo` can take it back.
    Only this computer can open the page. Ctrl-C ends it.

    Examples:
      dixit edit family
      dixit edit family-night --no-open --port 8400
    """

    def invite(address: str) -> None:
        say(f"Edit {name} at {address}")
        remark("Each change is saved at once. Press Ctrl-C here when you are done.")

    DeckEditor(library_of(ctx).root, name, remark).site().serve(port, not no_open, invite)
