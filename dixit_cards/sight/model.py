"""The model's files: where they are, whether they are whole, how they are downloaded, and what the user chose.

The hub's library is imported where it is used, since it is optional and slow to load.
"""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.storage import cache, yamlfile
from dixit_cards.storage.files import sha256_of, user_config, write_atomic
from dixit_cards.text import EXTRAS, how_to_install

MODEL_NAME = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
DOWNLOAD_SIZE = "1.5 GB"
MODEL_VARIABLE = "DIXIT_SIGHT_MODEL"
SETTINGS_FORMAT = "dixit-sight/1"


@dataclass(frozen=True)
class ModelFile:
    name: str
    size: int
    sha256: str


TOKENIZER = ModelFile("tokenizer.model", 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2")
WEIGHTS = ModelFile(
    "model.safetensors", 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
)
_FILES = (TOKENIZER, WEIGHTS)


class NotDownloaded(DixitError):
    """The model is not in the usual cache, or is damaged there. A download mends that."""


class DamagedDownload(NotDownloaded):
    """A file of the model is in the cache, but is not whole."""


class NoConnection(DixitError):
    """The hub could not be reached, or did not give the file."""


def require_libraries() -> None:
    for library in EXTRAS["sight"]:
        if find_spec(library.replace("-", "_")) is None:
            raise DixitError(f"Sight needs {library}, which is missing. {how_to_install('sight')}")


def _is_whole(path: Path, expected: ModelFile) -> bool:
    """Reading 1.5 GB takes a while, so a file that has passed is checked again only when it has changed."""
    if not path.is_file() or path.stat().st_size != expected.size:
        return False
    identity = repr((str(path.resolve()), path.stat().st_mtime_ns, expected.sha256))
    if cache.read("checked", identity):
        return True
    if sha256_of(path) != expected.sha256:
        return False
    cache.write("checked", identity, b"whole")
    return True


def checked_folder(folder: Path) -> Path:
    """A folder that the user named, if it holds exactly this model."""
    origin = f"https://huggingface.co/{MODEL_NAME}"
    if not folder.is_dir():
        raise DixitError(f"{folder} is not a folder. Name the one that holds {WEIGHTS.name} and {TOKENIZER.name}.")
    for file in _FILES:
        path = folder / file.name
        if not path.is_file():
            raise DixitError(f"{folder} has no {file.name}. Get it from {origin}.")
        if not _is_whole(path, file):
            raise DixitError(f"{path} is incomplete, damaged or from another model. Get it again from {origin}.")
    return folder


def _keep_hub_quiet() -> None:
    """The hub's library reads its settings as it is imported."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub.utils  # noqa: F401 - sets up the logger that is silenced here

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)


def _in_hub_cache(file: ModelFile) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(MODEL_NAME, file.name, revision=REVISION)
    return Path(found) if isinstance(found, str) else None


def downloaded_folder() -> Path:
    """The model in the usual cache of Hugging Face. This never uses the network."""
    _keep_hub_quiet()
    for file in _FILES:
        path = _in_hub_cache(file)
        if path is None:
            raise NotDownloaded("The model that sees pictures has not been downloaded.")
        if not _is_whole(path, file):
            raise DamagedDownload(f"The model's file {path} is damaged.")
        folder = path.parent
    return folder


def is_download_forbidden() -> bool:
    _keep_hub_quiet()
    from huggingface_hub import constants

    return bool(constants.HF_HUB_OFFLINE)


def download() -> Path:
    """Fetch the files that are missing or damaged. The hub's library shows the progress on a terminal."""
    _keep_hub_quiet()
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    for file in _FILES:
        path = _in_hub_cache(file)
        if path and _is_whole(path, file):
            continue
        try:
            # With no network this fails at once, where the download would retry in silence for half a minute.
            get_hf_file_metadata(hf_hub_url(MODEL_NAME, file.name, revision=REVISION), token=False)
            if path:
                path.unlink()  # where the cache has no links, as on Windows, older clients never replace a file
            fetched = hf_hub_download(
                MODEL_NAME, file.name, revision=REVISION, token=False, force_download=path is not None
            )
        except Exception as error:  # the library lets errors of its HTTP and Xet clients through, of many types
            raise _download_error(error) from None
        if not _is_whole(Path(fetched), file):
            raise DixitError(f"The model's file {file.name} arrived damaged. Try again with --sight.")
    return downloaded_folder()


def _download_error(error: Exception) -> DixitError:
    from huggingface_hub import constants

    is_disk_fault = isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError)
    if is_disk_fault:
        return DixitError(
            f"The model could not be downloaded. It needs {DOWNLOAD_SIZE} in {constants.HF_HUB_CACHE}, "
            "which is full or cannot be written to. Make room there, or set HF_HOME to another folder."
        )
    return NoConnection("The model could not be downloaded.")


@dataclass(frozen=True)
class Settings:
    """What the user has chosen about sight, kept in their configuration folder."""

    bots_see: bool = False  # in games with a person, without being asked
    model_folder: Path | None = None  # None for the model in the usual cache


def settings_path() -> Path:
    return user_config() / "sight.yaml"


def read_settings() -> Settings:
    path = settings_path()
    if not path.is_file():
        return Settings()
    try:
        fields = yamlfile.load(path, SETTINGS_FORMAT).fields(optional=["format", "bots_see", "model"])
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
    write_atomic(path, yamlfile.dump({"format": SETTINGS_FORMAT, "bots_see": settings.bots_see, "model": model}))


def model_folder(named: Path | None = None) -> Path:
    """The folder named now, the one in the variable, the one named before, or the usual cache. Nothing is fetched."""
    require_libraries()
    if named:
        return checked_folder(named)
    if in_variable := os.environ.get(MODEL_VARIABLE):
        return checked_folder(Path(in_variable))
    remembered = read_settings().model_folder
    if remembered is None:
        return downloaded_folder()
    try:
        return checked_folder(remembered)
    except DixitError as error:
        with suppress(NotDownloaded):
            return downloaded_folder()
        raise DixitError(f"{error} To forget that folder, remove {settings_path()}.") from None


def remember(named: Path | None, bots_see: bool) -> None:
    """Keep a folder that was named, and that bots were asked to see."""
    old = read_settings()
    new = replace(old, bots_see=old.bots_see or bots_see)
    if named and str(named.absolute()).isprintable():
        new = replace(new, model_folder=named.absolute())
    if new != old:
        write_settings(new)
