"""What the user has chosen about sight, kept in their configuration folder."""

from dataclasses import dataclass
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import write_atomic
from dixit_cards.storage.userfolders import user_config

FORMAT = "dixit-sight/1"


@dataclass(frozen=True)
class Settings:
    bots_see: bool = False  # in games with a person, without being asked
    model_folder: Path | None = None  # None for the model in the usual cache


def settings_path() -> Path:
    return user_config() / "sight.yaml"


def read_settings() -> Settings:
    path = settings_path()
    if not path.is_file():
        return Settings()
    try:
        fields = yamlfile.load(path, FORMAT).fields(optional=["format", "bots_see", "model"])
        given = {key: node for key, node in fields.items() if not node.is_null}
        return Settings(
            bots_see="bots_see" in given and given["bots_see"].boolean(),
            model_folder=path.parent / given["model"].text() if "model" in given else None,
        )
    except DixitError as error:
        raise DixitError(f"{error} Or remove that file.") from None


def write_settings(settings: Settings) -> None:
    model = str(settings.model_folder) if settings.model_folder else None
    path = settings_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, yamlfile.dump({"format": FORMAT, "bots_see": settings.bots_see, "model": model}))
