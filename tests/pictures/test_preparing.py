import hashlib

from PIL import Image

from dixit_cards.pictures.preparation import prepare


def test_a_converted_picture_remembers_the_checksum_of_its_file(tmp_path):
    Image.new("CMYK", (40, 60), (0, 200, 200, 0)).save(source := tmp_path / "a.tif")
    arrival = prepare("a.tif", source, tmp_path)
    assert arrival.original == hashlib.sha256(source.read_bytes()).hexdigest()
    assert arrival.picture.sha256 == hashlib.sha256(arrival.picture.path.read_bytes()).hexdigest()
    assert arrival.original != arrival.picture.sha256


def test_a_part_of_a_file_is_its_own_original(tmp_path):
    arrival = prepare("a.png#1", Image.new("RGB", (40, 60), "red"), tmp_path)
    assert arrival.original == arrival.picture.sha256
