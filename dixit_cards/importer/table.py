"""The table of cards: a row for each, with its words and tags, in a CSV file.

A table that is imported by name overrules the library. A folder's `cards.csv` is read at every sync, so only what has
changed in it since the last time counts, and what was changed with `dixit tag` meanwhile stays.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from dixit_cards.cards import WORDS, Card, CardSet, id_ranges
from dixit_cards.decks.changes import foreseen, transaction
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.importer.report import Report, Rewording
from dixit_cards.library.selection import cards_from_file, id_and_source, set_named, source_path
from dixit_cards.library.store import Library
from dixit_cards.maintenance.edits import distinct_tags, valid_tags, valid_word
from dixit_cards.storage import csvfile
from dixit_cards.text import caseless, did_you_mean, fold, indented, listed, quoted, shell_word, tidy

_VALUES = (*WORDS, "tags")
_COLUMNS = ("id", "file", *_VALUES)
_OTHER_HEADINGS = {"notes": "note", "tag": "tags", "filename": "file", "file-name": "file", "card-id": "id"}
_ID = re.compile(r"(?:(?P<set>.+)/)? ?(?P<number>\d{1,9})(?:[.,]0+)?")
_MOST_LISTED = 10

Value = str | tuple[str, ...]


def write_table(path: Path, cards: Sequence[Card], overwrite: bool) -> None:
    rows = ([card.id, source_path(card), *card.words.values(), ", ".join(card.tags)] for card in cards)
    csvfile.write(path, _COLUMNS, rows, overwrite)


# Reading rows, and finding their cards


@dataclass(frozen=True)
class _Row:
    path: Path
    number: int
    cells: Mapping[str, str]  # by column, for those that it has

    def error(self, message: str) -> DixitError:
        return DixitError(f"{self.path}, row {self.number}: {message} Nothing was stored.")

    def names(self, is_a_folders: bool) -> tuple[str, str]:
        """Its id and its file. In a folder's table the file decides, since libraries number files differently."""
        card_id, file = (tidy(self.cells.get(column, "")) for column in ("id", "file"))
        return "" if file and is_a_folders else card_id, file

    def values(self) -> dict[str, Value]:
        try:
            values: dict[str, Value] = {key: valid_word(key, self.cells[key]) for key in WORDS if key in self.cells}
            if "tags" in self.cells:
                values["tags"] = distinct_tags(valid_tags(re.split("[;\n]", self.cells["tags"])))
        except DixitError as error:
            raise self.error(str(error)) from None
        return values


def _columns(header: Sequence[str]) -> list[str]:
    return [_OTHER_HEADINGS.get(fold(heading), fold(heading)) for heading in header]


def _is_header(row: Sequence[str]) -> bool:
    columns = set(_columns(row))
    return bool(columns & {"id", "file"} and columns.intersection(_VALUES))


def _read_rows(path: Path, remarks: list[str]) -> list[_Row]:
    if not (found := csvfile.read(path, _is_header)):
        raise DixitError(
            f"{path} has no header. One row must name the columns: id or file, and any of {listed(_VALUES)}. "
            "`dixit show SET --csv FILE` writes such a table."
        )
    (start, header), *lines = found
    columns = _columns(header)
    if doubled := [column for column in _COLUMNS if columns.count(column) > 1]:
        raise _Row(path, start, {}).error(f"there are two columns {quoted(doubled[0])}. Rename or remove one.")
    if others := [quoted(one) for one, column in zip(header, columns, strict=True) if column not in ("", *_COLUMNS)]:
        remarks.append(f"Passed over the other columns of {path.name}: {listed(others, most=_MOST_LISTED)}.")
    rows = []
    for number, cells in lines:
        row = _Row(path, number, {key: cell for key, cell in zip(columns, cells, strict=False) if key in _COLUMNS})
        if any(map(tidy, cells[len(header) :])):
            raise row.error("it has more cells than the header. Put text with a comma or a semicolon in quotes.")
        if any(map(tidy, row.cells.values())) and _columns(cells) != columns:
            rows.append(row)
    return rows


def _stem(path: str) -> str:
    """What every way to write a file's name has in common. A spreadsheet turns 017 into 17."""
    return re.split("[.#]", caseless(re.split(r"[/\\]", path)[-1]))[0].lstrip("0")


class _Finder:
    """Finds the cards of rows without going through all cards for each."""

    def __init__(self, sets: Sequence[CardSet], cards: Sequence[Card]) -> None:
        self._sets = sets
        self._by_id = {(card.set_name, card.number): card for card in cards}
        self._by_name: dict[str, list[Card]] = defaultdict(list)
        for card in cards:
            for key in {source_path(card), _stem(card.source)} if card.source else ():
                self._by_name[key].append(card)

    def by_file(self, typed: str) -> list[Card]:
        alike = self._by_name.get(_stem(typed), [])
        found = cards_from_file(typed, self._by_name.get(typed, [])) or cards_from_file(typed, alike)
        return found or (alike if typed.isdecimal() else [])

    def by_id(self, typed: str) -> list[Card]:
        if not (parts := _ID.fullmatch(typed)):
            return []
        sets = [set_named(parts["set"].strip(), self._sets)] if parts["set"] else self._sets
        keys = ((card_set.name, int(parts["number"])) for card_set in sets if card_set)
        return [self._by_id[key] for key in keys if key in self._by_id]

    def card_of(self, row: _Row, card_id: str, file: str) -> Card:
        """With an id, the file only confirms it, since a file may have been renamed."""
        names = listed((card_set.name for card_set in self._sets), "or")
        from_file = self.by_file(file) if file else []
        found = self.by_id(card_id) if card_id else from_file
        if not card_id and not file:
            raise row.error("it names no card. Fill in its id or its file, or remove the row.")
        if not found and card_id:
            raise row.error(f"{names} has no card {quoted(card_id)}. Mend the id, or remove the row.")
        if not found:
            mend = did_you_mean(file, map(source_path, self._by_id.values())) or " Mend the name, or remove the row."
            raise row.error(f"no card of {names} comes from a file named {quoted(file)}.{mend}")
        if from_file and not (found := [card for card in found if card in from_file]):
            raise row.error(f"{quoted(file)} is the file of {from_file[0].id}, not of {card_id}. Mend one of the two.")
        if len(found) > 1:
            cards = listed(map(id_and_source, found), "or", most=4)
            raise row.error(f"{quoted(card_id or file)} could be {cards}. Write the whole id, or the file's full name.")
        return found[0]


def _by_card(pairs: Sequence[tuple[Card, _Row]]) -> dict[str, dict[str, Value]]:
    rows: dict[str, _Row] = {}
    for card, row in pairs:
        if (first := rows.setdefault(card.id, row)) is not row:
            other = "" if first.path == row.path else f" of {first.path}"
            raise row.error(f"{card.id} is also in row {first.number}{other}. Keep one of the two.")
    return {card_id: row.values() for card_id, row in rows.items()}


def _with(card: Card, values: Mapping[str, Any]) -> Card:
    return replace(card, **values)


def _reworded(card_set: CardSet, values: Mapping[str, Mapping[str, Value]], changes: list[Rewording]) -> CardSet:
    for card in card_set.cards:
        new = values.get(card.id, {})
        changes += [
            Rewording(card.id, key, getattr(card, key), new[key]) for key in new if new[key] != getattr(card, key)
        ]
    return replace(card_set, cards=tuple(_with(card, values.get(card.id, {})) for card in card_set.cards))


# A table that is imported by name


def import_table(library: Library, path: Path, name: str, dry_run: bool) -> Report:
    """`name` is a set, or a deck, whose sets are then changed."""
    remarks: list[str] = []
    rows = _read_rows(path, remarks)

    def work_out() -> tuple[Report, list[CardSet]]:
        deck, changes = resolve(library, library.find(name).name), list[Rewording]()
        finder = _Finder(deck.sets, [card for card_set in deck.sets for card in card_set.cards])
        is_a_folders = path.name.lower() == "cards.csv" and len(deck.sets) == 1
        values = _by_card([(finder.card_of(row, *row.names(is_a_folders)), row) for row in rows])
        changed_sets = [new for old in deck.sets if (new := _reworded(old, values, changes)) != old]
        as_a_set = CardSet(deck.name, deck.cards, 0)
        return Report(as_a_set, reworded=changes, remarks=remarks, dry_run=dry_run), changed_sets

    if dry_run:
        report, changed_sets = work_out()
        library.listener(foreseen(library, changed_sets))
        return report
    with transaction(library, f"import {tidy(path.name)} --update") as change:
        report, changed_sets = work_out()
        for card_set in changed_sets:
            change.save_set(card_set)
    return report


# A folder's own table


@dataclass
class Merged:
    card_set: CardSet
    changes: list[Rewording] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _merged(own: Value, before: Value, now: Value) -> Value:
    """The library's value, once the table's has gone from `before` to `now`.

    >>> _merged(("sea", "seen"), before=("sea",), now=("sky",)), _merged("Mine", before="Old", now="Old")
    (('sky', 'seen'), 'Mine')
    """
    if now == before:
        return own
    if isinstance(now, str):
        return now if now or own == before else own
    had, has = set(map(fold, before)), set(map(fold, own))
    from_table = [tag for tag in now if fold(tag) in has or fold(tag) not in had]
    return distinct_tags([*from_table, *(tag for tag in own if fold(tag) not in had)])


def _folder_values(merged: Merged, tables: Mapping[str, Path], present: Collection[str]) -> dict[str, dict[str, Value]]:
    card_set = merged.card_set
    finder, removed = _Finder([card_set], card_set.cards), _Finder([card_set], card_set.removed)
    no_cards = _Finder([], [Card("", source=PurePosixPath(name).name) for name in present])
    pairs, outdated = [], []
    for name, path in tables.items():
        for row in _read_rows(path, merged.remarks):
            card_id, file = row.names(is_a_folders=True)
            if file and finder.by_file(beside := str(PurePosixPath(name).parent / file)):
                file = beside
            if finder.by_file(file) or finder.by_id(card_id):
                pairs.append((finder.card_of(row, card_id, file), row))
            elif removed.by_file(file) or removed.by_id(card_id):
                outdated.append(f"{path}, row {row.number}: {file or card_id}")
            elif not no_cards.by_file(file):  # such as the back, or a picture that was left out
                finder.card_of(row, card_id, file)  # which says what is wrong
    if outdated:
        merged.warnings.append(f"These rows are of removed cards, so delete them:{indented(outdated, _MOST_LISTED)}")
    return _by_card(pairs)


def with_tables(card_set: CardSet, tables: Mapping[str, Path], present: Collection[str], is_own: bool) -> Merged:
    """`tables` and the files that are `present` are named as within the source, which `is_own` if it is the set's."""
    merged, origin = Merged(card_set), card_set.origin if is_own else None
    values = _folder_values(merged, tables, present)
    remembered = {card.id: card for card in origin.table} if origin else {}
    results: dict[str, dict[str, Value]] = defaultdict(dict)
    overruled, kept = [], []
    for card in (card for card in card_set.cards if card.id in values):
        last = remembered.get(card.id, Card(card.id))
        remembered[card.id] = _with(last, values[card.id])
        for key, now in values[card.id].items():
            own, before = getattr(card, key), getattr(last, key)
            results[card.id][key] = result = _merged(own, before, now)
            if isinstance(own, str) and own and own not in (before, result):
                overruled.append(f'{card.id}: your {key} was "{own}"')
            elif isinstance(own, str) and result != now:
                kept.append(card.id)
    merged.card_set = _reworded(card_set, results, merged.changes)
    if origin:
        merged.card_set = replace(merged.card_set, origin=replace(origin, table=tuple(remembered.values())))
    if overruled:
        merged.warnings.append(
            f"Changed both here and in the table, which wins. `dixit undo` takes an import back.{indented(overruled)}"
        )
    if kept:
        table, name = shell_word(next(iter(tables.values()))), shell_word(card_set.name)
        merged.remarks.append(
            f"Kept words that you changed here, which the table lacks: {id_ranges(dict.fromkeys(kept))}. "
            f"Type them into the table, or take the table's: dixit import {table} --name {name} --update"
        )
    return merged
