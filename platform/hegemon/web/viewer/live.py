"""A game in progress, as the data of the page on which a person plays it.

Everything here is made from what one seat may know.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from arena.replays.replay import Forfeit
from arena.tables.progress import Progress
from arena.text import shorten
from hegemon_kit.chance import Chance
from hegemon_kit.drawing import Picture, has_text_in
from hegemon_kit.game import Game, IllegalAction, Json
from hegemon_kit.narration import Narrator, action_names
from hegemon_kit.values import as_json

from .data import frame, with_tidy_names
from .positions import Positions

MAX_ANSWER_BYTES = 64 * 1024


def live_data(progress: Progress, seat: int, since: int = 0) -> Json:
    """The frames from number `since` on, and the seat's choices. Raises GameError."""
    replay, game = with_tidy_names(progress.replay), progress.game
    names = [player.name for player in replay.players]
    with progress.game_code:
        own_table = game.viewer() if hasattr(game.viewer(), "for_seat") else None
        table = own_table.for_seat(seat) if own_table else _SeatPictures(seat)
        narrator = game.narrator(names)
        frames = list(_frames(progress, seat, narrator, table, since))
        ranks = game.result.ranks if game.result else [None] * game.players
        return {
            "table": own_table and replay.game,
            "seat": seat,
            "players": [{"name": n, "rank": rank} for n, rank in zip(names, ranks, strict=True)],
            "since": since,
            "frames": frames,
            "setting": table.setting(),
            "guide": table.guide(game, narrator),
            "mover": progress.mover,
            "move": _own_moves(progress, seat),
            "turn": table.turn(game, narrator) if progress.mover == seat else None,
        }


def play_answer(progress: Progress, seat: int, answer: bytes) -> bool:
    """Make the move that the page sent. Raises IllegalAction.

    False for one that is sent twice, or by a page that is out of date. It changes nothing.
    """
    try:
        sent = json.loads(answer[:MAX_ANSWER_BYTES])
        move, action = sent["move"], sent["action"]
    except (ValueError, RecursionError, LookupError, TypeError):
        raise IllegalAction("it is not a move in JSON, or it is too long") from None
    if is_due := progress.mover == seat and move == _own_moves(progress, seat):
        progress.play(action)
    return bool(is_due)


def refusal_data(error: IllegalAction) -> Json:
    return {"refusal": f"That is not legal: {shorten(str(error), 300)}"}


def frames_wanted(since: str) -> int:
    """From the page's query."""
    return int(since) if since.isdecimal() and len(since) < 10 else 0


def _own_moves(progress: Progress, seat: int) -> int:
    """It tells one question from the next. The others' count may be a secret."""
    return sum(move.seat == seat for move in progress.moves)


def _frames(
    progress: Progress, seat: int, narrator: Narrator, table: Any, since: int
) -> Iterator[Json]:
    told = iter(progress.game.account(seat))
    position: Json = {}
    played, shown, movers, count = 0, 0, 1, 0
    for game, step in progress.history():
        fields: Json = {"chapter": narrator.chapter}
        if step is None:
            anchor, text = "start", " ".join(narrator.opening(game.view(seat), seat))
            fields["text"] = text or "The game begins."
        else:
            reason = step.reason if isinstance(step, Forfeit) else None
            fields |= {"text": narrator.event(next(told), reason), "forfeit": bool(reason)}
            fields["midRound"] = reason is None and movers > 1
            played += reason is None
            goes_on = [move.seat for move in progress.moves[played : played + 1]] == [step.seat]
            if game.secret_move_count and step.seat != seat and goes_on and not reason:
                continue  # another seat's run of moves shows as one
            anchor, shown = str(shown), shown + (reason is None)
        movers, count = len(game.to_move()), count + 1
        if count > since:
            former, position = position, table.position(game)
            changes = {k: v for k, v in position.items() if k not in former or former[k] != v}
            yield frame(anchor, **fields, changes=changes) | ({"seat": step.seat} if step else {})
    if progress.game.result and count >= since:
        yield frame("end", text=narrator.ending(progress.game.result.to_json()))


class _SeatPictures(Positions):
    """For a game with no script of its own: its picture's marks, or else a list, or else JSON."""

    def __init__(self, seat: int) -> None:
        super().__init__()
        self._seat = seat

    def position(self, game: Game) -> Json:
        is_public = game.perfect_information or game.result is not None
        # Only the game knows whether a seat may see its own score, and says so in its view.
        scores = game.current_scores() if is_public else None
        return {"scene": self._scene(game, self._seat), "race": [scores or [None] * game.players]}

    def guide(self, game: Game, narrator: Narrator) -> list[Json]:
        return [{"label": "How to play", "hint": narrator.goal}] if narrator.goal else []

    def turn(self, game: Game, narrator: Narrator) -> Json:
        view, legal = game.view(self._seat), game.legal_for(self._seat)
        if legal is None:
            example = game.example(self._seat, Chance(b"example %d" % game.event_count()))
            return {"question": "Type your move as JSON.", "example": example, "view": view}
        marks = self._marks(game)
        choices = []
        for action, label in zip(as_json(legal), action_names(game, view, legal), strict=True):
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
