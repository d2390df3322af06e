"""Seeded walks through the commands that change a library, and through what people do to the source folder."""

import random
from itertools import count
from pathlib import Path

import pytest
from PIL import ImageDraw

from dixit_cards.decks.resolver import Resolver, deck_outcomes
from dixit_cards.library.store import Library
from tests.support.samples import difference, picture, seen, snapshot

SIZE = (64, 96)


class Walk:
    def __init__(self, dixit, seed):
        self.dixit, self.chance, self.serial = dixit, random.Random(seed), count(1)
        self.art = []  # every picture that was ever drawn
        self.art_of_number, self.art_of_checksum = {}, {}
        self.done, self.undone = [], []  # the bytes to which undo and redo must return
        self.log = []
        for folder in ("art", "away"):
            Path(folder).mkdir()
        for _ in range(7):
            self.draw_file()
        dixit("import", "art", "--name", "mine")
        self.require_lasting_ids()

    # What the library holds

    @property
    def card_set(self):
        library = Library(Path("decks"))
        return library.load_set(library.stored_sets()[0])

    def decks(self):
        outcomes = deck_outcomes(Resolver(Library(Path("decks"))))
        return {name: {card.number for card in deck.cards} for name, deck in outcomes.items()}

    def some_card(self):
        return self.chance.choice(self.card_set.cards)

    def some_name(self):
        return self.chance.choice([self.card_set.name, *self.decks()])

    # What people do to their files

    def new_path(self):
        return Path(f"art/c{next(self.serial)}.png")

    def some_file(self):
        return self.chance.choice(sorted(Path("art").iterdir()))

    def draw_file(self):
        self.art.append(picture(self.chance.random(), SIZE))
        self.art[-1].save(self.new_path())

    def rename_file(self):
        self.some_file().rename(self.new_path())

    def swap_files(self):
        one, other = self.some_file(), self.some_file()
        first, second = one.read_bytes(), other.read_bytes()
        one.write_bytes(second)
        other.write_bytes(first)

    def retouch_file(self):
        image = seen(path := self.some_file())
        left, top = self.chance.randrange(50), self.chance.randrange(80)
        ImageDraw.Draw(image).ellipse((left, top, left + 8, top + 8), "red")
        image.save(path)

    def move_file_out(self):
        if len(list(Path("art").iterdir())) > 4:
            self.some_file().rename(Path("away", self.new_path().name))

    def move_file_back(self):
        for path in sorted(Path("away").iterdir())[:1]:
            path.rename(Path("art", path.name))

    # Commands

    def sync(self):
        edits = [self.draw_file, self.rename_file, self.swap_files, self.retouch_file, self.move_file_out]
        for edit in self.chance.choices([*edits, self.move_file_back], k=2):
            self.log.append(edit.__name__)
            edit()
        return ["import", "art", "--name", self.card_set.name, "--sync", "--yes"]

    def tag(self):
        flag = self.chance.choice(["--add", "--add", "--remove"])
        return ["tag", self.card_set.name, self.some_card().number, flag, "scary"]

    def rotate(self):
        return ["rotate", self.card_set.name, self.some_card().number]

    def remove(self):
        if self.decks() and self.chance.random() < 0.3:
            return ["remove", self.chance.choice(list(self.decks())), "--yes"]
        return ["remove", self.card_set.name, self.some_card().number, "--yes"]

    def merge(self):
        shapes = [
            ["--size", 3, "--seed", self.chance.randrange(9)],
            ["--exclude", "scary"],
            ["--exclude", self.some_card().source],
            ["--exclude", self.some_card().id],
            ["--without", self.some_name()],
            ["--size", 2, "--seed", 1, "--freeze"],
        ]
        name = self.chance.choice(["a", "b", "c"])
        return ["merge", self.some_name(), "--name", name, "--force", *self.chance.choice(shapes)]

    def rename(self):
        return ["rename", self.some_name(), f"name{next(self.serial)}"]

    def undo(self):
        return ["undo"] if self.done else self.merge()

    def redo(self):
        return ["undo", "--redo"] if self.undone else self.merge()

    # What must hold

    def step(self):
        commands = [*[self.sync, self.merge, self.undo] * 3, self.tag, self.rotate, self.remove, self.rename, self.redo]
        command = self.chance.choice(commands)()
        self.log.append(command)
        files, decks = snapshot("decks"), self.decks()
        result = self.dixit(*command, "--json", status=0 if command[0] in ("undo", "rename") else None)
        if result.status != 0:
            assert snapshot("decks") == files
            return
        self.require_history(command, files)
        self.require_announced(decks, result)
        self.require_lasting_ids()
        assert self.dixit("verify", "--json").json["problems"] == []
        if command[0] == "rename":
            assert sorted(map(sorted, self.decks().values())) == sorted(map(sorted, decks.values()))

    def require_history(self, command, files_before):
        if command[0] == "undo":
            taken_from, put_on = (self.undone, self.done) if "--redo" in command else (self.done, self.undone)
            assert snapshot("decks") == taken_from.pop()
            put_on.append(files_before)
        elif snapshot("decks") != files_before:
            self.done.append(files_before)
            self.undone.clear()

    def require_announced(self, before, result):
        after = self.decks()
        told = {one["deck"]: one for one in result.json.get("deck_changes", [])}
        for name in before.keys() & after.keys():
            change = told.get(name, {"joined": [], "left": []})
            joined, left = ({int(card_id[-3:]) for card_id in change[key]} for key in ("joined", "left"))
            assert (joined, left) == (after[name] - before[name], before[name] - after[name])
            assert (f"The deck {name} " in result.err) == bool(joined or left)

    def require_lasting_ids(self):
        for card in self.card_set.cards:
            if card.picture.sha256 not in self.art_of_checksum:
                upright = seen(card.picture.path).rotate(90 * card.quarter_turns, expand=True)
                distances = [difference(upright, art) for art in self.art]
                self.art_of_checksum[card.picture.sha256] = distances.index(min(distances))
            art = self.art_of_checksum[card.picture.sha256]
            assert self.art_of_number.setdefault(card.number, art) == art, f"{card.id} shows other art"


@pytest.mark.parametrize("seed", range(3))
def test_undo_restores_the_bytes_ids_last_and_no_deck_changes_unannounced(dixit, seed):
    walk = Walk(dixit, seed)
    try:
        for _ in range(40):
            walk.step()
    except AssertionError as error:
        error.add_note("\n".join(map(str, walk.log)))
        raise
