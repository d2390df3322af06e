import io
import stat
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest

from dixit_cards import limits
from tests.support.samples import assert_shows, cards_of, encoded, picture, write
from tests.support.sources import zipped


def tarred(members, compression="", links=()):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for kind, target in links:
            info = tarfile.TarInfo(f"link{kind.decode()}.jpg")
            info.type, info.linkname = kind, target
            archive.addfile(info)
    return buffer.getvalue()


MEMBERS = {"set/10.jpg": encoded(picture(10)), "set/2.png": encoded(picture(2), "PNG"), "__MACOSX/set/._2.png": b"x"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("box.zip", zipped(MEMBERS)),
        ("box.tar", tarred(MEMBERS)),
        ("box.tar.gz", tarred(MEMBERS, "gz")),
        ("box.tar.xz", tarred(MEMBERS, "xz")),
        ("box.ZIP", zipped({"inner.zip": zipped(MEMBERS), "readme.txt": "hello"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_imported_in_natural_order(dixit, name, content):
    dixit("import", write(name, content))
    assert_shows(dixit, "box", [picture(2), picture(10)])


def test_several_sources_make_one_set(dixit):
    dixit("import", write("b.zip", zipped(MEMBERS)), write("a.jpg", encoded(picture(1))), "--name", "all")
    assert_shows(dixit, "all", [picture(2), picture(10), picture(1)])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("rêve éveillé", "cp437"),
        ("le château de la fée", "cp1252"),
        ("кошка", "cp866"),
        ("ねこの夢", "cp932"),
        ("Ünï 猫", "utf-8"),
    ],
)
def test_a_name_that_does_not_say_its_encoding_is_read(dixit, name, encoding):
    raw = name.encode(encoding)
    stand_in = "Q" * len(raw)
    content = zipped({f"box\\{stand_in}.jpg": encoded(picture(1))}).replace(stand_in.encode() + b".jpg", raw + b".jpg")
    dixit("import", write("box.zip", content))
    assert cards_of(dixit, "box")[0]["source"] == f"{name}.jpg"


def test_no_member_or_link_reaches_outside(dixit, tmp_path):
    secret = write("secret.jpg", encoded(picture("secret"))).absolute()
    members = {"../../../../escaped.jpg": encoded(picture(1)), f"{tmp_path}/absolute.jpg": encoded(picture(2))}
    links = [(tarfile.SYMTYPE, str(secret)), (tarfile.LNKTYPE, str(secret))]
    report = dixit("import", write("box.tar", tarred(members, links=links)), "--json").json
    assert (report["added"], len(report["skipped"])) == (2, 2)
    assert sorted(path.name for path in Path().rglob("*.jpg")) == ["001.jpg", "002.jpg", "secret.jpg"]


def test_more_than_the_limit_is_refused_before_it_is_unpacked(dixit):
    content = bytearray(zipped({f"{number}.jpg": b"\xff\xd8\xff" for number in range(3)}))
    start = 0
    while (start := content.find(b"PK\x01\x02", start) + 1) > 0:
        content[start + 23 : start + 27] = struct.pack("<I", 3 * 2**30)
    assert "limit of 8 GiB" in dixit("import", write("bomb.zip", bytes(content)), status=1).err


@pytest.mark.parametrize(
    "content",
    [zipped(MEMBERS)[:-60], tarred(MEMBERS, "gz")[:-900], tarred({"a.jpg": b"", **MEMBERS})[:600]],
    ids=["zip", "tgz", "tar"],
)
def test_an_unfinished_download_is_named(dixit, content):
    assert "box.dat: a damaged or unfinished archive" in dixit("import", write("box.dat", content), status=1).err


def test_an_archive_beside_loose_pictures_is_left_out_with_a_word(dixit):
    write("box/1.jpg", encoded(picture(1)))
    write("box/old.zip", zipped(MEMBERS))
    assert "old.zip: lies beside loose pictures" in dixit("import", "box").err
    assert_shows(dixit, "box", [picture(1)])


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_hard_link_is_read_like_the_member_that_it_repeats(dixit, compression):
    content = tarred(
        {"z.jpg": encoded(picture(1)), "y.jpg": encoded(picture(2))}, compression, [(tarfile.LNKTYPE, "z.jpg")]
    )
    report = dixit("import", write("box.tar", content), "--json").json
    assert_shows(dixit, "box", [picture(1), picture(2)])
    assert report["skipped"] == [{"source": "z.jpg", "reason": "an exact duplicate of link1.jpg"}]


@pytest.mark.parametrize("filler", [b"", bytes(900)], ids=["missing", "added"])
def test_damage_in_the_middle_of_a_zip_costs_only_the_member_there(dixit, filler):
    content = zipped({f"{number}.jpg": encoded(picture(number)) for number in range(1, 6)})
    middle = content.index(b"3.jpg") + 500
    name = write("box.zip", content[:middle] + filler + content[middle + 400 :])
    assert "3.jpg: damaged in the archive" in dixit("import", name, status=1).err
    dixit("import", name, "--skip-bad")
    assert_shows(dixit, "box", [picture(number) for number in (1, 2, 4, 5)])


def test_a_zip_with_a_password_is_named(dixit):
    content = bytearray(zipped({"1.jpg": encoded(picture(1))}))
    content[content.index(b"PK\x01\x02") + 8] |= 1  # the flag for encryption
    assert "box.zip has a password" in dixit("import", write("box.zip", bytes(content)), status=1).err


def test_a_link_in_a_zip_is_left_out(dixit):
    link = zipfile.ZipInfo("2.jpg")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert (
        "2.jpg: a link" in dixit("import", write("box.zip", zipped({"1.jpg": encoded(picture(1)), link: "1.jpg"}))).err
    )


def test_an_archive_of_too_many_files_is_refused(dixit, monkeypatch):
    monkeypatch.setattr(limits, "FILES_PER_SOURCE", 2)
    assert "limit of 2 files" in dixit("import", write("box.zip", zipped(MEMBERS)), status=1).err


def test_a_third_archive_within_two_others_is_not_opened(dixit):
    name = write("box.zip", zipped({"second.zip": zipped({"third.zip": zipped(MEMBERS)})}))
    assert "third.zip: an archive within" in dixit("import", name, status=1).err


def test_the_pictures_in_an_office_document_are_no_cards(dixit):
    write("box/rules.docx", zipped({"word/media/image1.jpg": encoded(picture("figure"))}))
    write("box/cards.zip", zipped(MEMBERS))
    dixit("import", "box")
    assert_shows(dixit, "box", [picture(2), picture(10)])


def test_a_name_without_a_number_comes_before_its_numbered_fellows(dixit):
    members = {"card 2.jpg": encoded(picture(2)), "card.png": encoded(picture(1), "PNG")}
    dixit("import", write("box.zip", zipped(members)))
    assert_shows(dixit, "box", [picture(1), picture(2)])
