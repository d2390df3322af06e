"""The table of cards: written by show and stats, imported by name, and read from a folder."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.storage import csvfile
from tests.support.docs import run_page
from tests.support.samples import cards_of, encoded, picture, picture_folder, snapshot, tool, write
from tests.support.sources import zipped

AWKWARD = ["=1+1", "+31 6", "-", "@home", "007", "3-4", "May 1974", "TRUE", "'=x", "'t Huis", 'a "b", c; d', "Zoë 夢"]


def draw(name):
    write(name, encoded(picture(Path(name).name, (40, 60))))


def table(text, name="art/cards.csv"):
    return write(name, text.encode())


def column(dixit, key, name="art"):
    return [card[key] for card in cards_of(dixit, name)]


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def art(dixit):
    for name in ("017", "fox", "zèbre"):
        draw(f"art/{name}.jpg")
    dixit("import", "art")


def test_awkward_text_is_no_formula_and_comes_back_unchanged(dixit):
    dixit("declare", "box", "--cards", len(AWKWARD))
    for number, text in enumerate(AWKWARD, 1):
        dixit("tag", "box", number, f"--title={text}", f"--note={text}\nmore")
    dixit("show", "box", "--csv", "box.csv")
    assert Path("box.csv").read_bytes().startswith(b"\xef\xbb\xbfid,file,title,artist,note,tags\r\n")
    assert [row["title"] for row in rows_of("box.csv")] == [f"'{text}" for text in AWKWARD[:9]] + AWKWARD[9:]
    assert "Nothing new" in dixit("import", "box.csv", "--update").out
    dixit("tag", "box", "all", "--title", "")
    dixit("import", "box.csv", "--update")
    assert column(dixit, "title", "box") == AWKWARD
    assert "--force" in dixit("show", "box", "--csv", "box.csv", status=1).err


@given(st.lists(st.text("'=+-@1aé\",;\t\n", max_size=6), min_size=2, max_size=2))
def test_any_cell_comes_back(cells):
    csvfile.write(Path("any.csv"), ["é", "b"], [cells], overwrite=True)
    assert csvfile.read(Path("any.csv"), lambda row: row == ["é", "b"])[1:] == [(2, cells)]


def test_stats_has_a_row_for_each_card(dixit):
    dixit("tag", "quest", 1, "--title", "=Été")
    dixit("play", "quest", "--bots", 4, "--seed", 1)
    cards = dixit("stats", "quest", "--with-bots", "--csv", "stats.csv", "--json").json["cards"]
    rows = rows_of("stats.csv")
    assert [(row["id"], int(row["dealt"]), row["clues"].splitlines()) for row in rows] == [
        (card["id"], card["dealt"], card["clues"]) for card in cards
    ]
    assert len(rows) == 84 and [row["title"] for row in rows if row["title"]] == ["'=Été"]


def test_a_table_changes_only_its_own_columns_and_cards_and_lists_that(dixit, art):
    dixit("tag", "art", "all", "--title", "Old", "--artist", "Ana", "--add", "sea")
    table('id,title,tags,cost\n1,New,"sky, Sky; sun",3\nart/002,,sea,4\n', "t.csv")
    before = snapshot("decks")
    planned = dixit("import", "t.csv", "--name", "art", "--update", "--dry-run", "--json").json
    assert planned["reworded"][0] == {"id": "art/001", "column": "title", "before": "Old", "after": "New"}
    assert snapshot("decks") == before
    done = dixit("import", "t.csv", "--name", "art", "--update")
    assert 'art/002 title: "Old" -> none' in done.out and '"cost"' in done.err
    assert (column(dixit, "title"), column(dixit, "artist")) == (["New", None, "Old"], ["Ana"] * 3)
    assert column(dixit, "tags") == [["sky", "sun"], ["sea"], ["sea"]]
    dixit("undo")
    assert column(dixit, "title") == ["Old"] * 3


def test_a_decks_table_changes_each_of_its_sets(dixit, art):
    dixit("merge", "art", "quest", "--name", "mix")
    dixit("import", table("id,title\nquest/2,Q\nart/2,A\n", "mix.csv"), "--update")
    assert (column(dixit, "title", "quest")[1], column(dixit, "title")[1]) == ("Q", "A")
    assert "could be" in dixit("import", table("id,title\n2,Q\n", "mix.csv"), "--update", status=1).err


@pytest.mark.parametrize(
    "content",
    [
        "file;title\r\n17;Été, 1974\r\nZÈBRE.JPG;Zèbre\r\n".encode("cp1252"),
        "file;title\r17;Été, 1974\rzèbre.jpg;Zèbre\r".encode("utf-8-sig"),
        "File\tTITLE\n017.jpg\tÉté, 1974\nze\u0300bre\tZèbre".encode("utf-16"),
        "Our cards, v2;;\n;;\n ID ;Title;\n\n1.0;Été, 1974;\n;;\n003; Zèbre ;\n".encode("utf-8-sig"),
        'sep=,\nid, title\nArt/1, "Été, 1974"\n2\nart/003,Zèbre\n'.encode(),
    ],
    ids=["semicolons", "Excel on a Mac", "tabs", "title", "typed"],
)
def test_a_table_as_people_save_it(dixit, art, content):
    dixit("import", write("t.csv", content), "--name", "art", "--update")
    assert column(dixit, "title") == ["Été, 1974", None, "Zèbre"]


@pytest.mark.parametrize("title", ["café", "it’s", "château"])
def test_a_short_table_from_windows_keeps_its_one_accent(dixit, art, title):
    dixit("import", write("t.csv", f"id;title\r\n1;{title}\r\n".encode("cp1252")), "--name", "art", "--update")
    assert column(dixit, "title")[0] == title


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("mac-roman", ["Mädchen am Meer", "Grüße aus Köln", "Der König"]),
        ("mac-roman", ["Été, 1974", "Zèbre", "Forêt"]),
        ("cp1250", ["Stary młyn", "Źródło", "Łódź na rzece"]),
        ("cp1251", ["Старая мельница", "Красная дверь", "Зимний лес"]),
        ("cp932", ["古い水車小屋", "赤いドア", "海辺の家"]),
        ("gbk", ["红色的门", "河上的船", "冬天的森林"]),
    ],
    ids=["German Mac", "French Mac", "Polish", "Russian", "Japanese", "Chinese"],
)
def test_a_table_in_another_code_page_is_not_stored_as_other_letters(dixit, art, encoding, titles):
    text = "id;title\r\n" + "".join(f"{number};{title}\r\n" for number, title in enumerate(titles, 1))
    result = dixit("import", write("t.csv", text.encode(encoding)), "--name", "art", "--update", status=1)
    assert "old encoding" in result.err and column(dixit, "title") == [None, None, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,title\n1,a\n\n9,b\n", 'row 4: art has no card "9"'),
        ("file,title\n017,a\nfax.jpg,b\n", 'row 3: no card of art comes from a file named "fax.jpg". Did you mean'),
        ("id,file,title\n2,,a\n,fox,b\n", "row 3: art/002 is also in row 2"),
        ("id,file,title\n1,fox.jpg,a\n", 'row 2: "fox.jpg" is the file of art/002'),
        ("id,title\n1,a\n,b\n", "row 3: it names no card"),
        ("id,title\n1,Oma, 1974\n", "row 2: it has more cells"),
        ('id,title\n1,"Oma\n2,Opa\n', "row 2: a quote"),
        ("id,tags\n1,sea\n2,17\n", 'row 3: "17" cannot be a tag'),
        ("id,title,Title\n1,a,b\n", "row 1: there are two columns"),
        ("nr,name\n1,a\n", "has no header"),
        ("id,title\n<<<<<<< HEAD\n1,a\n", "t.csv:2: git has marked a conflict"),
        ("PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_fault_names_its_row_and_nothing_is_stored(dixit, art, text, message):
    before = snapshot("decks/sets")
    assert message in dixit("import", table(text, "t.csv"), "--name", "art", "--update", status=1).err
    assert snapshot("decks/sets") == before


def test_a_table_that_cannot_be_read_where_it_is_gets_advice(dixit, art):
    workbook = write("art/cards.xlsx", zipped({"xl/workbook.xml": b""}))
    assert "save it as CSV" in dixit("import", workbook, "--name", "art", "--update", status=1).err
    assert "Save it as CSV" in dixit("import", "art", "--sync").err
    assert "end in .csv" in dixit("import", table("id\ttitle", "t.txt"), "--name", "art", "--update", status=1).err
    write("z.zip", zipped({"1.jpg": Path("art/fox.jpg").read_bytes(), "cards.csv": b"id,title\n1,a"}))
    assert "cards.csv was not read" in dixit("import", "z.zip").err


def test_a_folders_table_is_read_by_import_and_by_every_sync(dixit):
    picture_folder("art", 2, (40, 60))
    draw("art/back.jpg")
    table("file,title\n1.jpg,One\nback.jpg,Back\n")
    dixit("import", "art")
    dixit("export", "art", "--out", "out")
    table("file,title\n1.jpg,Uno\n2.jpg,Due\n")
    assert "changed: cards.csv" in dixit("export", "art", "--out", "out", "--changed").out
    assert 'art/001 title: "One" -> "Uno"' in dixit("import", "--name", "art", "--sync").out
    assert "matches its source already" in dixit("import", "art", "--sync").out
    draw("art/3.jpg")
    table("file,title\n1.jpg,Un\n4.jpg,Quatre\n")
    assert "row 3" in dixit("import", "art", "--sync", status=1).err
    assert column(dixit, "title") == ["Uno", "Due"]
    table("file,title\n1.jpg,Un\n2.jpg,Deux\n")
    Path("art/2.jpg").unlink()
    assert "removed cards" in dixit("import", "art", "--sync").err
    assert column(dixit, "title") == ["Un", None]


def test_a_sync_takes_what_changed_in_the_table_and_keeps_what_changed_here(dixit, art):
    table('file,title,tags\n017,A,sea\nfox,B,"sea,sun"\nzèbre,C,\n')
    dixit("import", "art", "--sync")
    dixit("tag", "art", "all", "--title", "Mine", "--add", "seen")
    dixit("tag", "art", 2, "--remove", "sun")
    table('file,title,tags\n017,A,sky\nfox,Theirs,"sea,sun,fox"\nzèbre,,\n')
    told = dixit("import", "art", "--sync").err
    assert column(dixit, "title") == ["Mine", "Theirs", "Mine"]
    assert column(dixit, "tags") == [["sky", "seen"], ["sea", "fox", "seen"], ["seen"]]
    assert 'art/002: your title was "Mine"' in told and "which the table lacks: art/1, 3" in told
    dixit("undo")
    assert column(dixit, "title") == ["Mine"] * 3
    assert "your title was" in dixit("import", "art", "--sync").err


def test_version_3_of_a_set_remembers_its_table(dixit):
    shutil.copytree(Path(__file__).parents[1] / "stored/3/table", ".", dirs_exist_ok=True)
    dixit("import", "--name", "art", "--sync")
    assert (column(dixit, "title"), column(dixit, "note")) == (["Changed here"], ["too dark"])


@pytest.mark.slow
def test_two_clones_that_number_their_cards_differently_agree_on_each_files_words(dixit):
    def git(folder, *arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run([tool("git"), "-C", folder, *who, *arguments], check=True, capture_output=True)

    def work(person, new_file, edit):
        draw(f"{person}/art/{new_file}")
        table(edit(Path(person, "art/cards.csv").read_bytes().decode()), f"{person}/art/cards.csv")
        sync(person)
        git(person, "add", "art")
        git(person, "commit", "-m", new_file)

    def sync(person):
        dixit("import", f"{person}/art", "--sync", "--library", f"{person}/decks")
        cards = dixit("show", "art", "--json", "--library", f"{person}/decks").json["cards"]
        return {card["source"]: (card["id"], card["title"]) for card in cards}

    picture_folder("ana/art", 3, (40, 60))
    sync("ana")
    dixit("show", "art", "--csv", "ana/art/cards.csv", "--library", "ana/decks")
    git("ana", "init")
    git("ana", "add", "art")
    git("ana", "commit", "-m", "start")
    git(".", "clone", "ana", "ben")
    sync("ben")
    work("ana", "ant.jpg", lambda text: text.replace("art/001", "art/004,ant.jpg,Ant,,,\r\nart/001"))
    work("ben", "bee.jpg", lambda text: text + "art/004,bee.jpg,Bee,,,\r\n")
    git("ben", "pull", "--no-rebase", "--no-edit")
    git("ana", "pull", "../ben")
    for person, ant, bee in (("ana", "art/004", "art/005"), ("ben", "art/005", "art/004")):
        cards = sync(person)
        assert (cards["ant.jpg"], cards["bee.jpg"]) == ((ant, "Ant"), (bee, "Bee"))
        again = dixit("import", f"{person}/art/cards.csv", "--name", "art", "--update", "--library", f"{person}/decks")
        assert "Nothing new" in again.out


def test_the_commands_of_the_manual_run(dixit, art):
    run_page(dixit, "words.md")
