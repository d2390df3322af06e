import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.text import plain, ranges, shell_word
from tests.support.samples import write


@given(st.text())
def test_plain_text_is_one_line_without_control_codes(text):
    assert not any(unicodedata.category(sign) in ("Cc", "Zl", "Zp") for sign in plain(text))


@pytest.mark.parametrize("sign", ["\u2028", "\u202e", "\u2066", "\x9b"])
def test_no_sign_can_break_a_line_or_reverse_it(sign):
    assert plain(f"a{sign}b") == "a\ufffdb"


@pytest.mark.parametrize(
    "name", ["plain", "two words", "Ana's", "$HOME", "a`id`", 'say "hi"', "été", "wow!", "a&b", "a\\b", "my cards\\"]
)
def test_a_name_in_a_suggested_command_reaches_the_program_as_it_is(name):
    command = f'{shell_word(sys.executable)} -c "import sys; print(ascii(sys.argv[1:]))" {shell_word(name)}'
    assert subprocess.check_output(command, shell=True, text=True).strip() == ascii([name])


@given(st.sets(st.integers(1, 40), min_size=1))
def test_ranges_name_exactly_their_numbers(numbers):
    ends = [[int(end) for end in part.split("-")] for part in ranges(numbers).split(", ")]
    assert {number for run in ends for number in range(run[0], run[-1] + 1)} == numbers


def test_a_number_below_its_least_value_is_refused_with_its_line(dixit):
    error = dixit("show", write("deck.yaml", "sets: quest\nsize: 0"), status=1).err
    assert 'deck.yaml:2: "size" must be 1 or more' in error
