from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from dixit_cards.cards import Card, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.proofs.contact_sheet import Group, write_card_sheet, write_contact_sheet
from dixit_cards.proofs.fonts import undrawable
from dixit_cards.workers import no_progress
from tests.support.paper import box_of, hue, marked_card, marked_set
from tests.support.samples import seen


def card(number):
    marked_card(hue(number)).save(path := Path(f"{number}.png"))
    return Card(f"mine/{number:03d}", Picture(path))


def sheet(groups, **options):
    write_card_sheet(groups, Path("sheet.png"), True, **options)
    return seen("sheet.png")


def test_cards_keep_the_given_order_and_each_group_starts_a_row():
    page = sheet([Group([card(3), card(1)], "Quest"), Group([], "Empty"), Group([card(2)], "Rêves")])
    third, first, second = (box_of(page, hue(number)) for number in (3, 1, 2))
    assert third[0] < first[0] and third[1] == first[1]
    assert second[0] == third[0] and second[1] > third[3] + 50


@pytest.mark.parametrize(("accented", "bare"), [("Rêves", "Reves"), ("Łódź", "Lodz"), ("Сказки", "Skazki")])
def test_accents_and_other_alphabets_show_in_captions_and_headings(accented, bare):
    cards = [card(1)]
    assert undrawable(accented) == []
    assert sheet([Group(cards, accented)]) != sheet([Group(cards, bare)])
    assert sheet([Group(cards)], captions=lambda _: [accented]) != sheet([Group(cards)], captions=lambda _: [bare])


def test_a_long_caption_stays_under_its_own_card_and_an_id_keeps_its_number():
    cards = [card(1), card(2)]

    def captioned(text):
        return sheet([Group(cards)], captions=lambda one: [text, "second line"] if one == cards[0] else [])

    page = captioned("W" * 80 + "/17")
    left, _, right, bottom = box_of(page, hue(2))
    assert page.crop((left, bottom, right, page.height)).getcolors() == [(200 * (page.height - bottom), (255,) * 3)]
    assert page != captioned("W" * 80 + "/18")


def test_a_pdf_has_pages_that_fit_on_paper():
    Image.new("RGB", (20, 30)).save("1.png")
    cards = [Card(f"mine/{number}", Picture(Path("1.png"))) for number in range(1, 85)]
    write_card_sheet([Group(cards)], Path("sheet.pdf"), False)
    sizes = [page.get_size() for page in pypdfium2.PdfDocument("sheet.pdf")]
    assert len(sizes) == 2 and all(width < 595 and height < 842 for width, height in sizes)


def test_a_set_with_no_cards_gets_a_message_and_no_file():
    with pytest.raises(DixitError, match="empty has no cards"):
        write_contact_sheet(Deck("empty", ()), Path("sheet.png"), False, no_progress)
    assert not Path("sheet.png").exists()


def test_a_deck_is_drawn_box_by_box_with_no_blank_cards_for_a_box_without_pictures(dixit):
    marked_set(dixit, "one", [1, 2, 3])
    marked_set(dixit, "two", [4])
    dixit("merge", "one", "two", "--name", "ours")
    dixit("merge", "one", "quest", "two", "--name", "more")
    gaps = []
    for name in ("ours", "more"):
        dixit("show", name, "--sheet", f"{name}.png")
        first, fourth = (box_of(seen(f"{name}.png"), hue(number)) for number in (1, 4))
        assert first[0] == fourth[0]
        gaps.append(fourth[1] - first[3])
    assert 30 < gaps[1] - gaps[0] < 100  # room for a heading, and not for a card


@pytest.mark.parametrize("name", ["sheet.png", "sheet.jpg", "sheet.pdf"])
def test_a_proof_of_ours_is_replaced_unasked_but_not_once_somebody_has_saved_over_it(dixit, mine, name):
    dixit("show", "mine", "--sheet", name)
    first = Path(name).read_bytes()
    dixit("export", "mine", "--preview", name)
    assert Path(name).read_bytes() != first
    edited = pypdfium2.PdfDocument(first) if name.endswith(".pdf") else seen(name)
    edited.save(name)
    theirs = Path(name).read_bytes()
    assert "--force" in dixit("show", "mine", "--sheet", name, status=1).err
    assert Path(name).read_bytes() == theirs
