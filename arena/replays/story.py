"""A replay told in words."""

from typing import NamedTuple

from hegemon_kit.game import Game
from hegemon_kit.narration import CAUSES, Narrator
from hegemon_kit.rules import FORFEIT

from .replay import Replay


class StoryLine(NamedTuple):
    move: int
    """The move's index; for a forfeit, the number of moves before it."""
    seat: int
    text: str
    chapter: str
    is_forfeit: bool
    has_outcome: bool


class Story(NamedTuple):
    opening: list[str]
    lines: list[StoryLine]
    """One for each move and each forfeit, in order."""
    final_position: list[str]
    ending: str
    """Empty while the game goes on."""
    narrator: Narrator


def narrate(replay: Replay, seat: int | None = None, game: Game | None = None) -> Story:
    """A game as one seat saw it, or by default with nothing hidden. Raises InvalidReplay.

    `game` is where the replay has got to, if that is known.
    """
    game = game or replay.verify()
    start, narrator = replay.start(type(game)), game.narrator([one.name for one in replay.players])
    witnesses = range(game.players) if seat is None else [seat]
    opening = [text for one in witnesses for text in narrator.opening(start.view(one), one)]

    # A mover sees all of its own move, so the movers' accounts together hide nothing.
    events = game.account(witnesses[0])
    for witness in witnesses[1:]:  # one at a time, as a big game's account is large
        own = game.account(witness)
        events = [own[at] if one["seat"] == witness else one for at, one in enumerate(events)]
        del own
    reasons = {forfeit.seat: forfeit.reason for forfeit in replay.forfeits}
    told = narrator.chapters_and_sentences(events, list(map(reasons.get, range(game.players))))
    lines: list[StoryLine] = []
    move = 0
    for event, (chapter, text) in zip(events, told, strict=True):
        mover, is_forfeit = event["seat"], event.get("action") == FORFEIT
        if not is_forfeit and "action" in event and (default := replay.moves[move].default):
            text += f" That is the default action: {CAUSES[default]}."
        if replay.opening:
            is_dealt = move < replay.opening
            chapter = "Opening, from the deal" if is_dealt else chapter or "The players take over"
        lines.append(StoryLine(move, mover, text, chapter, is_forfeit, "outcome" in event))
        move += not is_forfeit
    position = narrator.position(game.view(seat or 0), seat)
    if game.perfect_information:
        position = position or narrator.position(game.view(0), 0)
    ending = narrator.ending(game.result.to_json()) if game.result else ""
    return Story(opening, lines, position, ending, narrator)
