"""The `dixit` command: parse, call one function, show the result."""

import atexit
import gc


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and end with `SystemExit`."""
    if arguments is None:
        # No other program shares this process. Collecting garbage while modules load, and at exit, only costs time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    from dixit_cards.cli.app import run

    run(arguments)
