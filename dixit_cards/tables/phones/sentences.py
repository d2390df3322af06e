"""The sentences of the pages themselves. The scripts hold none: they fetch these, and only fill in the {names}."""

from typing import Any

from dixit_cards.errors import DixitError
from dixit_cards.tables.language import ENGLISH, Language, language_names, translatable
from dixit_cards.tables.players import COLOURS
from dixit_cards.tables.sentences.notices import error_text
from dixit_cards.text import plain

TABLE_IS_FULL = translatable("The table is full: the {rules} rules take {most} players at most.")

_CONNECTION = {
    "connectionLost": translatable("Connection lost. Trying again…"),
    "noAnswer": translatable("The game does not answer. Check your Wi-Fi, or ask the host whether it has stopped."),
    "noConnection": translatable("No connection to the game. Try again in a moment."),
    "sending": translatable("Sending…"),
    "moveUnconfirmed": translatable("No connection: your move has not counted yet. Send it again."),
    "notCounted": translatable("Your move did not count."),
    "moveLost": translatable("Your move did not arrive. Send it again."),
    "gone": translatable("This game is no longer here. Scan the new code."),
    "stopped": translatable("The host has stopped the game"),
    "stoppedAdvice": translatable("Keep this page open. If the host resumes the game, you go on where you were."),
    "stoppedForGood": translatable("The host has closed the table. Thanks for playing!"),
}

_EVERY_SCREEN = {
    "rules": translatable("Rules"),
    "lastReveal": translatable("Last reveal"),
    "host": translatable("Host"),
    "language": translatable("Language"),
    "close": translatable("Close"),
    "cancel": translatable("Cancel"),
    "tapAgain": translatable("Tap again to confirm: {action}"),
    "yourMoveTitle": translatable("Your move · Dixit"),
    "players": translatable("Players"),
    "scores": translatable("Scores"),
    "you": translatable("you"),
    "away": translatable("away"),
    "seatIsFree": translatable("seat is free"),
    "botPlays": translatable("a bot plays"),
    "stillToMove": translatable("still to move"),
}

_JOINING = {
    "deckAndRules": translatable("{deck} · {rules} rules"),
    "joinTitle": translatable("Join the game"),
    "yourName": translatable("Your name"),
    "yourColour": translatable("Your colour"),
    "join": translatable("Join"),
    "fullTitle": translatable("The table is full"),
    "fullAdvice": translatable("If a seat comes free, you can join here."),
    "watch": translatable("Watch instead"),
    "youAreIn": translatable("You are in"),
    "scanToJoin": translatable("Scan to join"),
    "qrCode": translatable("A QR code of this game's address"),
    "hostStarts": translatable("The host starts the game."),
    "editSeat": translatable("Change name or colour"),
    "save": translatable("Save"),
    "leave": translatable("Leave"),
    "begunTitle": translatable("The game has begun"),
    "begunAdvice": translatable("Join now, and you get a bot's seat or a seat in the next game."),
    "whichSeat": translatable("Is one of these seats yours?"),
    "playAs": translatable("Play as {name}"),
    "nextGame": translatable("You have a seat in the next game."),
    "botSeatPossible": translatable("The host can also give you a bot's seat in this one."),
    "claimTitle": translatable("The host is asked"),
    "claimAdvice": translatable("{name} has a seat already. If that is you, the host can give it back to you."),
    "claimRefused": translatable("The host did not give you that seat."),
    "somebodyElse": translatable("I am somebody else"),
    "hostIsAway": translatable(
        "The host's page is not open. Host: on the computer that runs the game, type h and Enter for a code to scan."
    ),
    "takeSeatBack": translatable("Take my seat back"),
    "giveBack": translatable("Give the seat back"),
    "nextGamePlayers": translatable("In the next game"),
}

_HOSTING = {
    "hostControls": translatable("Host's controls"),
    "addBot": translatable("Add a bot"),
    "start": translatable("Start"),
    "startAnyway": translatable("Start anyway"),
    "moveUp": translatable("Move up"),
    "remove": translatable("Remove"),
    "handToBot": translatable("Hand to a bot"),
    "handBack": translatable("Hand back"),
    "claimsSeat": translatable("{name} asks for their seat back, on another phone."),
    "stillConnected": translatable("The phone that has the seat is still connected."),
    "refuse": translatable("Refuse"),
    "replaceQuestion": translatable(
        "Give {latecomer} the cards and the score of {name}? The rounds that are over stay under the name {name}."
    ),
    "endGame": translatable("End the game"),
    "endQuestion": translatable("End this game for everybody? Nobody wins, and it cannot be resumed."),
    "controlFor": translatable("{control}: {name}"),
    "hasArrived": translatable("{name} would like to play."),
    "replaceBot": translatable("Seat in place of {name}"),
    "keepForNextGame": translatable("Next game"),
    "changeRules": translatable("Change the rules"),
    "ruleSet": translatable("Rule set"),
    "target": translatable("Points to win"),
    "tells": translatable("Stories for each player"),
    "hand": translatable("Cards in a hand"),
    "reshuffle": translatable("Shuffle the discards back in"),
    "usual": translatable("As usual"),
    "playAgain": translatable("Play again"),
}

_PLAYING = {
    "roundAndStoryteller": translatable("Round {round} · {name} tells"),
    "noClueYet": translatable("No clue yet"),
    "clue": translatable("The clue"),
    "wholeClue": translatable("Read the whole clue"),
    "yourHand": translatable("Your hand"),
    "theTable": translatable("The table"),
    "moreCards": translatable("More cards below"),
    "enlargedCard": translatable("Enlarged card"),
    "cardOf": translatable("Card {number} of {count}"),
    "previousCard": translatable("Previous card"),
    "nextCard": translatable("Next card"),
    "choose": translatable("Choose this card"),
    "putBack": translatable("Put it back"),
    "markRed": translatable("Mark it red"),
    "takeVoteBack": translatable("Take my vote back"),
    "unmark": translatable("Remove the red mark"),
    "notForYou": translatable("You cannot vote for this card"),
    "chosen": translatable("✓ Chosen"),
    "yourVote": translatable("Your vote"),
    "redCard": translatable("Red card"),
    "yourClue": translatable("Your clue"),
    "typeClue": translatable("Type your clue"),
    "sayAloud": translatable("I say it aloud"),
    "tapACard": translatable("Tap a card"),
    "tell": translatable("Tell"),
    "tellCard": translatable("Tell: card {first}"),
    "giveCard": translatable("Give: card {first}"),
    "giveTwoCards": translatable("Give: cards {first} and {second}"),
    "voteCard": translatable("Vote: card {first}"),
    "voteTwoCards": translatable("Vote: cards {first} and {second}"),
    "tapAnother": translatable("Tap one more card"),
    "tapRed": translatable("Tap a card to mark it red"),
}

_REVEALING = {
    "whoseCards": translatable("Whose card was whose"),
    "toldBy": translatable("★ Told by {name}"),
    "playedBy": translatable("From {name}"),
    "continue": translatable("Continue"),
    "youWin": translatable("You win!"),
    "theEnd": translatable("The end"),
    "lookBack": translatable("The game's clues and cards"),
    "lastGame": translatable("The last game"),
    "hostMayRestart": translatable("Stay here: the host can start another game."),
}

_PAGE_SENTENCES = _CONNECTION | _EVERY_SCREEN | _JOINING | _HOSTING | _PLAYING | _REVEALING


def page_words(language: Language) -> dict[str, Any]:
    return {
        "language": language.code,
        "languages": language_names(),
        "colours": {colour: language.gettext(colour) for colour in COLOURS},
        "sentences": {key: language.gettext(sentence) for key, sentence in _PAGE_SENTENCES.items()},
    }


class RoomRefusal(DixitError):
    """It keeps its sentence untranslated, since each phone reads it in a language of its own."""

    def __init__(self, sentence: str, **values: object) -> None:
        super().__init__(ENGLISH.gettext(sentence, **values))
        self.sentence, self.values = sentence, values


def refusal_text(language: Language, error: DixitError) -> str:
    if isinstance(error, RoomRefusal):
        return plain(language.gettext(error.sentence, **error.values))
    return plain(error_text(language, error))
