import os
from pathlib import Path

import pytest

from dixit_cards.storage import cache


def entries():
    return list(cache.cache_folder().glob("*/*"))


def make(folder):
    folder.mkdir()
    (folder / "file").write_bytes(bytes(100))


def is_whole(folder):
    return (folder / "file").is_file()


@pytest.mark.parametrize("damage", [lambda old: old[:-1], lambda old: bytes(len(old)), lambda old: b""])
def test_a_damaged_entry_is_a_missing_one(damage):
    cache.write("kind", "key", b"content")
    assert (cache.read("kind", "key"), cache.read("kind", "other")) == (b"content", None)
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.read("kind", "key") is None


def test_past_the_limit_what_was_used_longest_ago_goes(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250)
    cache.write("kind", "first", bytes(100))
    cache.write("kind", "second", bytes(100))
    for entry in entries():
        os.utime(entry, (1, 1))
    cache.read("kind", "first")
    monkeypatch.setattr(cache, "_bytes_until_trim", 0)
    cache.write("other", "third", bytes(100))
    assert cache.read("kind", "first") and cache.read("other", "third")
    assert cache.read("kind", "second") is None


def test_a_folder_is_made_once_and_stays_while_it_is_in_use(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 10)
    folder = cache.folder("kind", "key", make, is_whole)
    assert cache.folder("kind", "key", pytest.fail, is_whole) == folder
    assert entries() == [folder]


def test_a_cache_that_cannot_be_written_is_no_error(monkeypatch):
    Path("file").touch()
    monkeypatch.setattr(cache, "cache_folder", lambda: Path("file/cache"))
    cache.write("kind", "key", b"content")
    assert cache.read("kind", "key") is None
    assert is_whole(cache.folder("kind", "key", make, is_whole))
