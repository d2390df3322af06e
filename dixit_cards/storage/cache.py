"""This program's folders among the user's own. platformdirs loads only when one is asked for."""

from pathlib import Path

_PROGRAM = "dixit-cards"


def user_cache() -> Path:
    import platformdirs

    return platformdirs.user_cache_path(_PROGRAM, appauthor=False)


def user_config() -> Path:
    import platformdirs

    return platformdirs.user_config_path(_PROGRAM, appauthor=False)
