"""The program's entry: its table of commands, global options and error handling."""

import errno
import inspect
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from dixit_cards import __version__
from dixit_cards.cli.output import complain, say
from dixit_cards.errors import DixitError
from dixit_cards.text import did_you_mean, quoted

# The sections of `dixit --help`. Each command is a module in `cli/`,
# with a function `command` whose docstring continues the summary, and may end with "Examples:".
SECTIONS = {
    "the main job, in order": {
        "import": "Make a set from pictures, archives, PDFs, grids or scans.",
        "merge": "Mix a deck of a base's cards and other sets.",
        "check": "Tell whether a deck supports the players.",
        "export": "Make sheets to print, a kit, a shop's files or a share file.",
        "play": "Play at the keyboard, from phones or with bots.",
    },
    "an example": {"demo": "Draw two example sets, then mix, check, print and play them."},
    "sets": {
        "declare": "Make a set without pictures, for cards that you own.",
        "tag": "Give cards tags, a title, an artist or a note.",
        "rotate": "Turn the pictures of cards.",
        "crop": "Choose which part of each picture its card shows.",
        "edit": "Crop, turn and tag cards by eye, in your browser.",
        "dupes": "Find cards that look alike.",
        "identify": "Tell which box each card in a photo came from.",
    },
    "decks": {
        "replace": "Make a deck of other sets, with a base's pieces.",
        "find": "Find cards by what they show.",
    },
    "printing": {
        "style": "Keep how a deck or set is printed: size, border, back and paper.",
        "calibrate": "Line up fronts and backs on your printer.",
    },
    "playing": {
        "replay": "Check a game record and show how it went.",
        "score": "Keep the score of a game with physical cards.",
        "stats": "Tell how each card did in the saved games.",
        "rules": "Explain a rule set.",
    },
    "library": {
        "list": "List the sets and decks in the library.",
        "show": "Show what a set or deck is made of.",
        "catalog": "List the official sets, and which have pictures here.",
        "verify": "Find missing or changed pictures and broken recipes.",
        "rename": "Rename a set or deck.",
        "remove": "Remove cards, a set or a deck.",
        "undo": "Take back the last change to the library.",
        "library": "Tell which library is in use, or choose one.",
    },
}
COMMANDS = {name: summary for commands in SECTIONS.values() for name, summary in commands.items()}
_EVERYDAY_WORDS = {"print": "export", "mix": "merge"}  # each runs the command that does that job

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4  # a mode of Windows' console, off at first in the classic one
_MENDS = {
    errno.ENOSPC: "Free some space and try again.",
    errno.EACCES: "Check its permissions, or choose another place.",
    errno.EROFS: "Choose a place that can be written to.",
}


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option whose metavar is in brackets, as in --resume [FILE], may stand alone. Its value is then empty."""
        may_stand_alone = {flag for one in self.params if (one.metavar or "").startswith("[") for flag in one.opts}
        words = list(args)
        for place, word in enumerate(words):
            has_value = place + 1 < len(words) and not words[place + 1].startswith("-")
            if word.startswith("--") and word in may_stand_alone and not has_value:
                words[place] = f"{word}="
        return super().parse_args(ctx, words)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Options stand under the headings that their `rich_help_panel` names. Those without one come first."""
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                name, text = row
                if isinstance(parameter, TyperArgument):
                    name_without_type = name.partition(" <")[0]
                    groups["Arguments"].append((name_without_type, text))
                else:
                    heading = getattr(parameter, "rich_help_panel", None) or "Options"
                    groups.setdefault(heading, []).append((name, text))
        for heading, rows in groups.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _load_command(name: str) -> Any:
    function = import_module(f"dixit_cards.cli.{name}").command
    text, _, examples = (inspect.getdoc(function) or "").partition("Examples:")
    # A line of only \b keeps the paragraph under it from being wrapped.
    epilog = f"\b\nExamples:{examples}" if examples else None
    command_app = typer.Typer(add_completion=False, rich_markup_mode=None)
    command_app.command(name, cls=_Command, help=f"{COMMANDS[name]}\n\n{text}", epilog=epilog)(function)
    return typer.main.get_command(command_app)


class _LazyGroup(TyperGroup):
    """Loads only the command that is run, so that it does not wait for the libraries of the others."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """`dixit help COMMAND` is `dixit COMMAND --help`."""
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        cmd_name = _EVERYDAY_WORDS.get(cmd_name, cmd_name)
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            ctx.fail(f"no command named {quoted(cmd_name)}.{did_you_mean(cmd_name, COMMANDS)}")
        command = _load_command(cmd_name)
        # The same option is read before the command and after it.
        command.params.extend(option for option in self.params if option.name == "library")
        return command

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for section, commands in SECTIONS.items():
            with formatter.section(section.capitalize()):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])


app = typer.Typer(
    cls=_LazyGroup,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    epilog="\b\nExamples:\n  dixit demo\n  dixit check harmonies --players 6\n  dixit help import",
)


def _note_library(ctx: typer.Context, library: Path | None) -> None:
    if library:
        ctx.meta["library"] = library  # `meta` is shared by the program's context and the command's


@app.callback(invoke_without_command=True)
def root(
    ctx: typer.Context,
    library: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder of sets and recipes. `dixit library` tells the default.",
            callback=_note_library,
            is_eager=True,
            expose_value=False,
        ),
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="The language of games: en, fr or nl.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Import, mix, check, print and play Dixit card decks."""
    if version:
        say(f"dixit {__version__}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        ctx.fail("name a command.")


def _described(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    mend = _MENDS.get(error.errno or 0, "Check the path and try again.")
    return f"{place}{error.strerror or error}. {mend}"


def _prepare_streams() -> None:
    """A stream that the shell closed is replaced by an empty one, and no character can fail to print."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it stays open until the end
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _prepare_windows_streams() -> None:
    """As elsewhere, pipes and files get UTF-8, and a console acts on escape codes, such as those that hide a hand."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        for stream in (sys.stdout, sys.stderr):
            handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
            if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
                ctypes.windll.kernel32.SetConsoleMode(handle, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)


def run(arguments: list[str] | None) -> None:
    """With None, the arguments and the streams are the process's own."""
    _prepare_streams()
    if arguments is None:
        _prepare_windows_streams()
    try:
        app(arguments, prog_name="dixit")
    except DixitError as error:
        complain(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        complain(_described(error))
        sys.exit(1)
    except MemoryError:
        complain("out of memory. Close other programs, or use smaller pictures.")
        sys.exit(1)
