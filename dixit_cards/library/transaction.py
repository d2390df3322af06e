"""The one way to change the library, so that locking and atomic writes hold for every command."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.cards import CardSet
from dixit_cards.library.saving import save_set
from dixit_cards.library.store import Library
from dixit_cards.storage.files import locked_folder, staging_folder, write_atomic


@dataclass
class Transaction:
    library: Library
    staging: Path  # an empty folder for new pictures, which `save_set` moves into the set

    def save_set(self, card_set: CardSet) -> None:
        save_set(self.library, card_set, self.staging)

    def write_file(self, path: Path, content: bytes) -> None:
        """Write a recipe or a settings file."""
        path.parent.mkdir(exist_ok=True)
        write_atomic(path, content)

    def remove(self, path: Path) -> None:
        """Remove a recipe or a set's folder."""
        path.rename(self.staging / "removed")

    def rename(self, path: Path, target: Path) -> None:
        path.rename(target)


@contextmanager
def transaction(library: Library, description: str = "") -> Iterator[Transaction]:
    """Other changes wait until this one is done, so what is read inside it stays true."""
    with locked_folder(library.root), staging_folder(library.root) as staging:
        yield Transaction(library, staging)
