"""Sets as releases stored them go on syncing."""

import hashlib
import shutil
from pathlib import Path

from PIL import Image

from dixit_cards.storage.files import user_config
from tests.importer.test_sync import sync
from tests.support.samples import cards_of, encoded, picture, seen, write

STORED = Path(__file__).parents[1] / "stored" / "3" / "synced"


def test_version_3_knows_its_folder_its_edits_and_its_removed_cards(dixit):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    seen("art/2.jpg").save("art/2.jpg", quality=95)
    report = dixit("import", "--name", "art", "--sync", "--json").json
    assert (report["added_ids"], report["replaced_ids"]) == (["art/003"], [])
    assert cards_of(dixit, "art")[2]["tags"] == ["scary"]


def test_version_3_finds_a_far_folder_through_the_users_settings(dixit):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    shutil.copytree("places", user_config() / "places")
    path = Path("decks/sets/art/set.yaml")
    write(path, path.read_text().replace("../art", "place:0123456789abcdef"))
    assert "new: 3.jpg" in dixit("verify").out


def test_version_2_kept_metadata_and_only_the_checksum_of_a_removed_card(dixit):
    exif = Image.Exif()
    exif[0x010F] = "a camera"
    files = [write(f"art/{n}.jpg", encoded(picture(n, (40, 60)), exif=exif)) for n in (1, 2)]
    kept, removed = (hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    write("decks/sets/art/001.jpg", files[0].read_bytes())
    write(
        "decks/sets/art/set.yaml",
        f"format: dixit-set/2\nlast_number: 5\nformer: [{{number: 4, sha256: '{removed}'}}]\n"
        f"cards: [{{number: 1, image: 001.jpg, sha256: '{kept}', width: 40, height: 60, source: 1.jpg}}]",
    )
    assert sync(dixit) == [[4], [], []]
    write(files[0], encoded(picture(1, (40, 60)), comment="five stars"))
    assert sync(dixit) == [[], [], []]
    dixit("remove", "art", 1, "--yes")
    write(files[0], encoded(picture("other art", (40, 60))))
    assert sync(dixit) == [[6], [], []]
