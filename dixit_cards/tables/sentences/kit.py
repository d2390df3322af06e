"""The words on a printed kit. Its rules are the rulebook's, and its example is scored and explained as a game's is."""

from collections.abc import Iterator, Sequence

from dixit_cards.printing.kit.art import ExampleRow, Player, Words
from dixit_cards.printing.kit.pen import SIGNS
from dixit_cards.printing.style import parse_colour
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally, score_round
from dixit_cards.tables.language import Language
from dixit_cards.tables.players import COLOURS
from dixit_cards.tables.sentences.points import reasons, verdict
from dixit_cards.tables.sentences.rulebook import explain, for_players


def _example(rules: RuleSet, names: Sequence[str]) -> Tally:
    """A round that the first player tells."""
    storyteller, second, third, *_ = names
    if not rules.has_story_card:  # a crowd, two who chose the red card, and a lone vote
        chosen = [*[second] * (len(names) - 3), third, third, storyteller]
        votes = {voter: [owner] for voter, owner in zip(names, chosen, strict=True)}
        return score_round(rules, names, storyteller, votes, red=third)
    voters = [side[0] for side in rules.sides(names)[1:]]
    finders = voters[: max(1, len(voters) // 2)]
    decoy = rules.side(names, second)[-1]  # in a pair, the one who does not vote gave it
    votes = {voter: [storyteller if voter in finders else decoy] for voter in voters}
    return score_round(rules, names, storyteller, votes)


def _pieces(language: Language, rules: RuleSet) -> Iterator[str]:
    yield language.gettext("Each player takes the tokens of one colour and sign, and puts its pawn on 0.")
    yield language.gettext(
        "Lay a number by each card on the table. To vote, lay the token with that number face down. "
        "All tokens are turned over together."
    )
    if rules.has_red_mark:
        yield language.gettext("The storyteller marks the red card with one of the tokens that have a cross behind.")


def _mistakes(language: Language, rules: RuleSet) -> Iterator[str]:
    if rules.has_story_card:
        yield language.gettext("A clue so clear that everybody finds the card.")
        yield language.gettext("A clue so abstract that nobody does.")
        yield language.gettext("A vote for your own card. Look for it on the table first.")
    else:
        yield language.gettext("Looking at your hand before you give the clue.")
    yield language.gettext("A forgotten refill. Every round starts with {hand} cards in each hand.", hand=rules.hand)


def kit_words(language: Language, rules: RuleSet, count: int, cards: int) -> Words:
    rules = for_players(rules, count)
    players = [
        Player(language.gettext(name).capitalize(), parse_colour(code, name), sign)
        for (name, code), sign in zip(COLOURS.items(), SIGNS[:count], strict=False)
    ]
    tally = _example(rules, [player.name for player in players])

    def row(player: Player) -> ExampleRow:
        why = " ".join(reasons(language, tally, player.name))
        return ExampleRow(player, tally.points[player.name], f"{player.name} – {why}")

    def counted_cards(count: int) -> str:
        return language.ngettext("{count} card", "{count} cards", count)

    setup, steps, points, end = explain(language, rules).items()
    opening = language.gettext("{name} is the storyteller.", name=players[0].name)
    facts = language.gettext("{players} players", players=count), counted_cards(cards)
    return Words(
        players=players,
        subtitle=" · ".join([*facts, language.gettext("The {rules} rules", rules=rules.name)]),
        rules=dict([setup, (language.gettext("The pieces"), list(_pieces(language, rules))), steps, points, end]),
        steps_heading=steps[0],
        example_heading=language.gettext("An example"),
        example_opening=f"{opening} {verdict(language, tally)}",
        example=list(map(row, players)),
        advice={language.gettext("Common mistakes"): list(_mistakes(language, rules))},
        reminder=dict([steps, points]),
        red=language.gettext("RED"),
        glue=language.gettext("glue"),
        played=language.gettext("Already played"),
        pieces=language.gettext("Pieces and rules"),
        how_to_make=language.gettext("Cut the solid lines. Fold the dashed ones, print outside, and glue."),
        cards=counted_cards,
        sheet=lambda number, sheets: language.gettext("sheet {number} of {sheets}", number=number, sheets=sheets),
    )
