import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from dixit_cards.rules.refusals import Breach
from dixit_cards.tables import language as languages
from dixit_cards.tables.language import LOCALES, best_language, language_names
from dixit_cards.tables.sentences import notices
from tests.support.catalogues import read_catalogue, template, update
from tests.support.docs import run_page
from tests.support.samples import picture_folder, write
from tests.support.terminal import Terminal


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def faults_of(catalogue):
    for wanted in filter(lambda message: message.id, template()):
        found = catalogue.get(wanted.id, wanted.context)
        if found is None or found.fuzzy or not all(forms(found.string)):
            yield f"missing: {wanted.id}"
        elif wanted.pluralizable and len(forms(found.string)) != catalogue.num_plurals:
            yield f"wrong number of plural forms: {wanted.id}"
        else:
            allowed = set().union(*map(placeholders, forms(wanted.id)))
            needed = allowed - {"count"} if wanted.pluralizable else allowed  # "one card" may spell its number out
            translated = [placeholders(form) for form in forms(found.string)]
            if not all(needed <= names <= allowed for names in translated) or set().union(*translated) != allowed:
                yield f"wrong placeholder: {wanted.id}"


@pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.stem)
def test_a_catalogue_has_every_sentence_with_its_placeholders_and_no_other(path):
    catalogue = read_catalogue(path)
    assert list(faults_of(catalogue)) == []
    assert [one.id for one in catalogue if one.id and not template().get(one.id, one.context)] == []


def test_that_check_notices_a_missing_sentence_and_a_wrong_placeholder():
    catalogue = read_catalogue(LOCALES / "fr.po")
    catalogue.delete("The game is over.")
    catalogue["Saved in {path}."].string = "Enregistré dans {chemin}."
    assert sorted(faults_of(catalogue))[:2] == ["missing: The game is over.", "wrong placeholder: Saved in {path}."]


def test_every_breach_has_a_sentence():
    source = Path(notices.__file__).read_text("utf-8")
    assert set(re.findall(r"Breach\.([A-Z_]+)", source)) == set(Breach.__members__)


def test_the_manuals_commands_run(dixit):
    run_page(dixit, "languages.md")


def test_plurals_follow_each_language():
    def cards_left(code, count):
        return best_language([code]).ngettext("{count} card left", "{count} cards left", count)

    assert [cards_left("fr", count) for count in (0, 2)] == ["0 carte dans la pioche", "2 cartes dans la pioche"]
    assert [cards_left("nl", count) for count in (0, 1)] == ["Nog 0 kaarten op de stapel", "Nog 1 kaart op de stapel"]


def test_another_language_is_one_file_and_may_be_unfinished(dixit, monkeypatch, tmp_path):
    monkeypatch.setattr(languages, "LOCALES", tmp_path)
    update(tmp_path / "pl.po")
    assert "" in forms(read_catalogue(tmp_path / "pl.po")["Setup"].string)
    catalogue = Catalog("pl", fuzzy=False)
    catalogue.add("English", "Polski")
    catalogue.add(("each player has told once", "each player has told {count} times"), ("raz", "kilka", "wiele"))
    catalogue.add("{least} to {most}", "od {najmniej} do {most}")
    with (tmp_path / "pl.po").open("wb") as file:
        write_po(file, catalogue)
    assert language_names() == {"en": "English", "pl": "Polski"}
    for tells, form in ((1, "raz"), (3, "kilka"), (5, "wiele")):
        assert re.search(rf"party +6 to 12 +5 +{form}", dixit("rules", "--lang", "pl", "--tells", tells).out)


@pytest.mark.parametrize(
    ("environment", "arguments", "heading"),
    [
        ({"LANG": "fr_BE.UTF-8"}, [], "Mise en place"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "nl_NL.UTF-8"}, [], "Voorbereiding"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "de:nl:fr"}, [], "Voorbereiding"),
        ({"LANG": "de_DE.UTF-8"}, [], "Setup"),
        ({"LANG": "fr_FR.UTF-8"}, ["--lang", "en"], "Setup"),
    ],
)
def test_a_terminal_follows_the_locale(environment, arguments, heading):
    assert heading in Terminal("rules", "party", *arguments, size=(160, 40), **environment).text


def test_a_pipe_is_english_unless_a_language_is_named(dixit, monkeypatch):
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert "Setup" in dixit("rules", "party").out
    for arguments in (["rules", "party", "--lang", "NL-be"], ["--lang", "nederlands", "rules", "party"]):
        assert "Voorbereiding" in dixit(*arguments).out
    assert "fr (Français)" in dixit("rules", "--lang", "xx", status=2).err


def test_english_loads_no_catalogue(dixit, monkeypatch, tmp_path):
    monkeypatch.setattr(languages, "LOCALES", tmp_path)
    (tmp_path / "eo.po").write_text("this is no catalogue")
    dixit("play", "dixit", "--bots", 4)
    with pytest.raises(OSError, match="Syntax error"):
        best_language(["eo"])


def test_json_and_records_are_the_same_in_every_language_and_only_bots_clues_are_translated(dixit):
    dixit("import", picture_folder("mine", 30, (40, 60)))
    dixit("tag", "mine", "all", "--add", "moon")
    play = ["play", "mine", "--players", "Ana", "--bots", 3, "--seed", 1, "--no-sight", "--json"]
    typed = "1 moon\n" + "1\n2\n" * 9
    english, french = (dixit(*play, "--lang", code, "--log", f"{code}.jsonl", typed=typed) for code in ("en", "fr"))
    assert english.out == french.out and Path("en.jsonl").read_bytes() == Path("fr.jsonl").read_bytes()
    assert dixit("rules", "--json").out == dixit("rules", "--json", "--lang", "nl").out
    bots_clue = english.json["rounds"][1]["clue"]
    in_french = best_language(["fr"]).pgettext("clue", bots_clue)
    shown = french.err.replace("\N{NO-BREAK SPACE}", " ")
    assert "Ana raconte : « moon »" in shown and f"Bot 1 raconte : « {in_french} »" in shown and in_french != bots_clue
    assert "La pioche dure 2 manches" in shown


def test_a_refusal_is_translated_with_its_place(dixit):
    scores = write("game.yaml", "players: [Ana, Ben, Cy]\nrounds:\n  - votes: {Ben: Ben, Cy: Ana}\n")
    assert "game.yaml:3: ronde 1: Ben stemt op Ben. Niemand mag op de eigen kaart stemmen." in (
        dixit("score", scores, "--lang", "nl", status=1).err
    )


def test_score_takes_the_word_for_undo_that_it_names(dixit):
    result = dixit("score", "--players", "Ana,Ben,Cy", "--lang", "nl", "--json", typed="\nAna\nBen\nherstel\nstoppen\n")
    assert "herstel om terug te gaan" in result.err and "Ronde 1 is teruggenomen." in result.err
    assert result.json["rounds"] == []
