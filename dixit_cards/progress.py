"""How long work tells its caller how far it is, without talking to people itself."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all (0 while that is unknown)."""


def no_progress(done: int, total: int) -> None:
    """For callers that show no progress."""
