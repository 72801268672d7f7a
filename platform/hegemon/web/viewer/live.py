"""A game in progress, as the data of the page on which a person plays it.

Everything here is made from what one seat may know.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from markdown_it import MarkdownIt

from arena.replays.frames import frames, stops, with_tidy_names
from arena.replays.recording import Recording
from arena.replays.scenes import Film, scene_of
from arena.replays.story import narrate
from arena.text import shorten
from hegemon_kit.chance import Chance
from hegemon_kit.drawing import Picture, has_text_in
from hegemon_kit.game import Game
from hegemon_kit.narration import Narrator
from hegemon_kit.rules import IllegalAction, Json
from hegemon_kit.traits import optional_module
from hegemon_kit.values import as_json, as_text

from .assets import game_files
from .wording import YOU, as_command, in_second_person, plain_names, verdict

MAX_ANSWER_BYTES = 64 * 1024
_MAX_PLAIN_BUTTONS = 8
_EXAMPLES, _MAX_EXAMPLE_CHARACTERS = 12, 600


def live_data(recording: Recording, seat: int, since: int = 0) -> Json:
    """The frames from number `since` on, and the seat's choices. Raises GameError."""
    replay, game, waiting = with_tidy_names(recording.replay), recording.game, recording.waiting()
    names = plain_names([YOU if at == seat else one.name for at, one in enumerate(replay.players)])
    named = [one._replace(name=name) for one, name in zip(replay.players, names, strict=True)]
    replay = replace(replay, players=named)
    with recording.game_code:
        own = optional_module(type(game), "viewer")
        table = own.SeatViewer(game, seat) if own else _SeatPictures(seat, replay.source)
        story = narrate(replay, seat, game)
        if since == 0:
            first = replay.start(type(game)).to_move()
            story = story._replace(opening=[*_who_begins(first, names), *story.opening])
        later = islice(stops(replay, witness=seat, must_end=False), since, None)
        shown = list(frames(((stop, table.position(at)) for stop, at in later), story))
        if not (waiting or game.result):  # a referee program has yet to say what the move led to
            shown, waiting = shown[:-1], [seat]
        has_ranks = len(game.contest_shape.sides) > 1
        ranks = game.result.ranks if game.result and has_ranks else [None] * game.players
        is_due = seat in game.to_move() and seat in waiting
        told = {
            "players": [{"name": n, "rank": rank} for n, rank in zip(names, ranks, strict=True)],
            "frames": shown,
            "guide": [] if since else table.guide(game, story.narrator),
            "turn": table.turn(game, story.narrator) if is_due else None,
        }
        ending = game.result and verdict(game.result.to_json(), seat)
        return {
            **in_second_person(told),
            "table": own and replay.game,
            "seat": seat,
            "verdict": ending and ending.sentence,
            "outcome": ending and ending.kind,
            "since": since,
            "setting": table.setting(),
            "mover": seat if seat in waiting else next(iter(waiting), None),
            "move": _own_moves(recording, seat),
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


def _who_begins(movers: Sequence[int], names: Sequence[str]) -> list[str]:
    if len(names) == 1 or not movers:
        return []
    return [f"{names[movers[0]]} moves first." if len(movers) == 1 else "All move together."]


def _own_moves(recording: Recording, seat: int) -> int:
    """It tells one question from the next. The others' count may be a secret."""
    return sum(move.seat == seat for move in recording.moves) + (seat in recording.answers)


class _SeatPictures:
    """For a game with no script of its own: its picture's marks, or buttons, or a form."""

    def __init__(self, seat: int, source: str | None) -> None:
        self._seat, self._source, self._film = seat, source, Film()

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
        goal = narrator.goal or _first_paragraph(game_files(self._source or game.name, "rules.md"))
        return [{"hint": part} for part in (goal or game.tagline).split("\n\n") if part]

    def turn(self, game: Game, narrator: Narrator) -> Json:
        view, legal = game.view(self._seat), game.legal_for(self._seat)
        if legal is None and game.speaks_text:
            return {"question": "Type your answer.", "isText": True}
        marks = self._marks(game)
        if legal is None:
            parts = [
                {"action": part, "steps": way, "label": _part_in_words(part)}
                for key, ways in marks.items()
                if isinstance(part := json.loads(key), dict)
                for way in ways
            ]
            question = "Touch lit places to give orders." if parts else "Fill in your move."
            examples = self._examples(game)
            return {"question": question, "choices": parts, "examples": examples, "view": view}
        actions = as_json(legal)
        fields = _fields_to_choose([action for action in actions if _key(action) not in marks])
        words = zip(narrator.labels(view, legal), narrator.names_of(view, legal), strict=True)
        choices = []
        for action, (label, name) in zip(actions, words, strict=True):
            step = {"label": label if label == name else as_command(label)}
            step["hint"] = narrator.hint(action)
            ways = marks.get(_key(action)) or [_steps_by_field(action, fields, step)]
            choices += [{"action": action, "steps": way, **step} for way in ways]
        is_marked = any(_key(action) in marks for action in actions)
        question = "Touch a lit place." if is_marked else narrator.question(view)
        return {"question": question, "choices": choices}

    def _examples(self, game: Game) -> list[Any]:
        """The first fills the form, and the others show what else its fields may hold."""
        labels = (b"example %d %d" % (game.event_count(), number) for number in range(_EXAMPLES))
        examples = (game.example(self._seat, Chance(label)) for label in labels)
        first = next(examples)
        return [first, *examples] if len(_key(first)) <= _MAX_EXAMPLE_CHARACTERS else [first]

    def _marks(self, game: Game) -> dict[str, list[Any]]:
        marks: dict[str, list[Any]] = {}
        with suppress(Exception):  # the scene names the fault, and the list still works
            if isinstance(picture := game.picture(self._seat), Picture):
                for action, places in picture.marks:
                    steps = [{"box": box, "has_text": has_text_in(picture, box)} for box in places]
                    marks.setdefault(_key(action), []).append(steps)
        return marks


def _part_in_words(part: Json) -> str:
    """As in "b1: N", for {"moves": {"b1": "N"}}."""
    return ", ".join(
        _part_in_words(value) if isinstance(value, dict) else f"{field}: {as_text(value)}"
        for field, value in part.items()
    )


def _fields_to_choose(actions: list[Any]) -> list[str]:
    """Those in which the actions that are objects differ, if buttons for all would be too many."""
    objects = [action for action in actions if isinstance(action, dict)]
    if len(objects) <= _MAX_PLAIN_BUTTONS:
        return []
    fields = dict.fromkeys(field for action in objects for field in action)
    return [
        field for field in fields if any(o.get(field) != objects[0].get(field) for o in objects)
    ]


def _steps_by_field(action: Any, fields: list[str], whole: Json) -> list[Json]:
    """The last one says all that the action does, where the game has words for that."""
    steps = [
        {"field": field, "label": as_text(action[field]), "value": action[field]}
        for field in fields
        if isinstance(action, dict) and field in action
    ]
    if not steps:
        return [whole]
    return steps if whole["label"] == as_text(action) else [*steps[:-1], steps[-1] | whole]


def _first_paragraph(markdown: str) -> str:
    tokens = MarkdownIt().parse(markdown)
    texts = (text for start, text in pairwise(tokens) if start.type == "paragraph_open")
    parts = next((text.children for text in texts), None) or []
    return "".join(" " if part.type == "softbreak" else part.content for part in parts)


def _key(action: Any) -> str:
    return json.dumps(action, sort_keys=True)
