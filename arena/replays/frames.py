"""A game as the frames that the viewer shows: the start, each round and forfeit, and the ending.

A round is the moves that are made at once. In a game of turns, that is one move.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.text import printable
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Asking, Forfeit, Move
from hegemon_kit.rules import Json

from .replay import Replay
from .story import Story

# A name is repeated in every sentence, and a replay from elsewhere may hold one of any length.
_MAX_NAME_CHARACTERS = 80
_MAX_CHARACTERS_IN_A_ROUND = 100, 1000  # for a move, beside its mover's name; with an outcome


class Stop(NamedTuple):
    """A frame, before it has its words."""

    anchor: str
    """Its first move's number. A forfeit has that of the move after it, which is then "17.1"."""
    lines: range = range(0)
    """Those of a story that lead to it."""


def stops(
    replay: Replay,
    *,
    witness: int | None = None,
    must_end: bool = True,
    before: Callable[[Move | Forfeit, Game], None] = lambda step, game: None,
) -> Iterator[tuple[Stop, Game]]:
    """Each with its position. Raises InvalidReplay.

    `before` is given each step, and the game just before it.
    """
    coming: Stop | None = Stop("start")
    secret_mover = None
    first = told = shown = 0
    repeats = Counter[int]()
    for playthrough, step in replay.walk(must_end=must_end):
        if isinstance(step, Asking):
            continue
        game = playthrough.game
        if type(step) is Move and step.seat == secret_mover:
            coming, shown = None, shown - 1  # another seat's run of moves shows as one
            repeats[shown] -= 1
        if coming:
            yield coming, game
        if step is None:
            yield from [(Stop("end"), game)] if game.result else []
            return
        before(step, game)
        coming, secret_mover, told = None, None, told + 1
        if type(step) is Move and len(game.to_move()) > 1:
            continue
        coming = Stop(f"{shown}.{repeats[shown]}".removesuffix(".0"), range(first, told))
        repeats[shown] += 1
        if type(step) is Move:
            shown += told - first
            is_secret = game.secret_move_count and witness not in (None, step.seat)
            secret_mover = step.seat if is_secret and told - first == 1 else None
        first = told


def frames(
    positions: Iterable[tuple[Stop, Json]], story: Story, by_seat: Sequence[Story] = ()
) -> Iterator[Json]:
    """Each holds only the keys of the position that it changed.

    A frame also has the words of the stories in `by_seat`, where they differ.
    """
    former: Json = {}
    for stop, position in positions:
        lines = [story.lines[index] for index in stop.lines]
        whole, *seen = (_words(one, stop) for one in (story, *by_seat))
        fields = {
            "seats": [line.seat for line in lines],
            "seen": {str(seat): text for seat, text in enumerate(seen) if text != whole},
            "chapter": lines and lines[0].chapter,
            "forfeit": lines and lines[0].is_forfeit,
            "changes": {k: v for k, v in position.items() if k not in former or former[k] != v},
        }
        yield {"anchor": stop.anchor, "text": whole} | {k: v for k, v in fields.items() if v}
        former = position


def _words(story: Story, stop: Stop) -> str:
    if not stop.lines:
        opening = " ".join(story.opening) or "The game begins."
        return story.ending if stop.anchor == "end" else opening
    if len(lines := [story.lines[index] for index in stop.lines]) == 1:
        return lines[0].text
    names = story.narrator.names
    return "\n".join(
        _cut(line.text, len(names[line.seat]) + _MAX_CHARACTERS_IN_A_ROUND[line.has_outcome])
        for line in lines
    )


def with_tidy_names(replay: Replay, names: Sequence[str] = ()) -> Replay:
    """With these `names` in place of its own, if there are any."""
    players = []
    for seat, player in enumerate(replay.players):
        name = " ".join(printable(names[seat] if names else player.name).split())
        players.append(player._replace(name=_cut(name, _MAX_NAME_CHARACTERS) or f"Seat {seat}"))
    return replace(replay, players=players)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
