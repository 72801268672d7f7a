"""A game in progress, as the data of the page on which a person plays it.

Everything here is made from what one seat may know.
"""

import json
from contextlib import suppress
from itertools import islice
from typing import Any

from arena.replays.frames import frames, stops, with_tidy_names
from arena.replays.recording import Recording
from arena.replays.scenes import Film, scene_of
from arena.replays.story import narrate
from arena.text import shorten
from hegemon_kit.chance import Chance
from hegemon_kit.drawing import Picture, has_text_in
from hegemon_kit.game import Game
from hegemon_kit.narration import Narrator
from hegemon_kit.rules import FORFEIT, IllegalAction, Json, Result
from hegemon_kit.sides import Shape
from hegemon_kit.traits import optional_module
from hegemon_kit.values import as_json

MAX_ANSWER_BYTES = 64 * 1024


def live_data(recording: Recording, seat: int, since: int = 0) -> Json:
    """The frames from number `since` on, and the seat's choices. Raises GameError."""
    replay, game, waiting = with_tidy_names(recording.replay), recording.game, recording.waiting()
    with recording.game_code:
        own = optional_module(type(game), "viewer")
        table = own.SeatViewer(game, seat) if own else _SeatPictures(seat)
        story = narrate(replay, seat, game)
        later = islice(stops(replay, witness=seat, must_end=False), since, None)
        shown = list(frames(((stop, table.position(at)) for stop, at in later), story))
        if not (waiting or game.result):  # a referee program has yet to say what the move led to
            shown, waiting = shown[:-1], [seat]
        has_ranks = len(game.contest_shape.sides) > 1
        ranks = game.result.ranks if game.result and has_ranks else [None] * game.players
        players = zip(replay.players, ranks, strict=True)
        return {
            "table": own and replay.game,
            "seat": seat,
            "players": [{"name": player.name, "rank": rank} for player, rank in players],
            "verdict": game.result and _verdict(game.contest_shape, game.result, seat),
            "since": since,
            "frames": shown,
            "setting": table.setting(),
            "guide": table.guide(game, story.narrator),
            "mover": seat if seat in waiting else next(iter(waiting), None),
            "move": _own_moves(recording, seat),
            "turn": table.turn(game, story.narrator)
            if seat in game.to_move() and seat in waiting
            else None,
        }


def play_answer(recording: Recording, seat: int, answer: bytes) -> bool:
    """Make the move that the page sent. Raises IllegalAction.

    False for one that is sent twice, or by a page that is out of date. It changes nothing.
    """
    try:
        sent = json.loads(answer[:MAX_ANSWER_BYTES])
        move, action = sent["move"], sent["action"]
    except (ValueError, RecursionError, LookupError, TypeError):
        raise IllegalAction("it is not a move in JSON, or it is too long") from None
    is_due = seat in recording.waiting() and move == _own_moves(recording, seat)
    if is_due and (refusal := recording.answer(seat, action)) is not None:
        raise IllegalAction(refusal)
    return bool(is_due)


def refusal_data(error: IllegalAction) -> Json:
    return {"refusal": f"That is not legal: {shorten(str(error), 300)}"}


def frames_wanted(since: str) -> int:
    """From the page's query."""
    return int(since) if since.isdecimal() and len(since) < 10 else 0


def _verdict(shape: Shape, result: Result, seat: int) -> str:
    ranks = [result.ranks[seats[0]] for seats in shape.sides]
    if len(ranks) == 1:
        if result.reason == FORFEIT:
            return "The game was not finished."
        return f"You score {shape.side_scores(result.details['scores'])[0]:g}."
    if (rank := result.ranks[seat]) == 1:
        return "You win!" if ranks.count(1) == 1 else "It is a draw."
    return "You lose." if len(ranks) == 2 else f"You take place {rank}."


def _own_moves(recording: Recording, seat: int) -> int:
    """It tells one question from the next. The others' count may be a secret."""
    return sum(move.seat == seat for move in recording.moves) + (seat in recording.answers)


class _SeatPictures:
    """For a game with no script of its own: its picture's marks, or else a list, or else JSON."""

    def __init__(self, seat: int) -> None:
        self._seat, self._film = seat, Film()

    def setting(self) -> Json:
        """Ask after the last position. It has a scene for each."""
        return {"scenes": self._film.written}

    def position(self, game: Game) -> Json:
        is_public = game.perfect_information or game.result is not None
        # Only the game knows whether a seat may see its own score, and says so in its view.
        scores = game.current_scores() if is_public else None
        self._film = self._film.followed_by(scene_of(game, self._seat))
        return {"race": [scores or [None] * game.players]}

    def guide(self, game: Game, narrator: Narrator) -> list[Json]:
        return [{"label": "How to play", "hint": narrator.goal}] if narrator.goal else []

    def turn(self, game: Game, narrator: Narrator) -> Json:
        view, legal = game.view(self._seat), game.legal_for(self._seat)
        if legal is None and game.speaks_text:
            return {"question": "Type your answer.", "isText": True}
        if legal is None:
            example = game.example(self._seat, Chance(b"example %d" % game.event_count()))
            return {"question": "Type your move as JSON.", "example": example, "view": view}
        marks = self._marks(game)
        choices = []
        for action, label in zip(as_json(legal), narrator.labels(view, legal), strict=True):
            step = {"label": label, "hint": narrator.hint(action)}
            ways = marks.get(_key(action), [])
            choices += [{"action": action, "steps": way, **step} for way in ways]
            if not ways:
                choices.append({"action": action, "steps": [step]})
        is_marked = any("label" in choice for choice in choices)
        question = "Touch a lit place." if is_marked else narrator.question(view)
        return {"question": question, "choices": choices}

    def _marks(self, game: Game) -> dict[str, list[Any]]:
        marks: dict[str, list[Any]] = {}
        with suppress(Exception):  # the scene names the fault, and the list still works
            if isinstance(picture := game.picture(self._seat), Picture):
                for action, places in picture.marks:
                    steps = [{"box": box, "has_text": has_text_in(picture, box)} for box in places]
                    marks.setdefault(_key(action), []).append(steps)
        return marks


def _key(action: Any) -> str:
    return json.dumps(action, sort_keys=True)
