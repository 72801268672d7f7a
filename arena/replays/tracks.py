"""A replay drawn for the viewer, as tracks that it reads in parts of gzipped JSON.

| Track | Holds |
|---|---|
| `story` | Every frame's words and scores, in one part |
| `all`, `seat0`, … | A scene for each frame, with nothing hidden or as a seat saw it |
| `moves0`, … | For each frame, that seat's action, choices and clock |

Part 0 of a longer track is the start alone, so that it comes at once. No track holds a log.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena import child
from arena.games import find_game
from arena.games.stand_in import SandboxedGame
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Forfeit, Move
from hegemon_kit.rules import Json
from hegemon_kit.traits import optional_module
from hegemon_kit.values import as_text

from .files import load_replay
from .frames import Stop, frames, stops, with_tidy_names
from .replay import Replay
from .scenes import Film, Scene, scene_of
from .story import narrate

STORY = "story"
FRAMES_IN_A_PART = 50
_MAX_ACTIONS_SHOWN = 200


class Part(NamedTuple):
    track: str
    number: int
    content: bytes


def scene_tracks(players: int) -> dict[str, int | None]:
    """Each with its witness."""
    return {"all": None} | {f"seat{seat}": seat for seat in range(players)}


def moves_track(seat: int) -> str:
    return f"moves{seat}"


def draw(replay: Replay, tracks: Sequence[str]) -> Iterator[Part]:
    """In one walk, each part as soon as it is whole. Raises InvalidReplay."""
    witnesses = {k: v for k, v in scene_tracks(len(replay.players)).items() if k in tracks}
    films = dict.fromkeys(witnesses, Film())
    story = _Story() if STORY in tracks else None
    notes: dict[str, Json] = defaultdict(dict)
    index = 0

    def take_note(step: Move | Forfeit, game: Game) -> None:
        if (track := moves_track(step.seat)) in tracks and step.seat not in game.forfeited:
            notes[track][str(index + 1)] = _note(step, game)

    def finish_part() -> Iterator[Part]:
        number, packs = -(-index // FRAMES_IN_A_PART), dict[int, bytes]()
        for track in tracks:
            if film := films.get(track):
                packs[id(film)] = packs.get(id(film)) or packed(film.written)
                yield Part(track, number, packs[id(film)])
            elif track != STORY:
                yield Part(track, number, packed(notes.pop(track, {})))

    for index, (stop, game) in enumerate(stops(replay, before=take_note)):
        if story:
            story.add(stop, game)
        # Seats that have seen the same so far share one film, and the work on it.
        longer: dict[tuple[int, Scene], Film] = {}
        for track, film in list(films.items()):
            key = id(film), (scene := scene_of(game, witnesses[track]))
            films[track] = longer[key] = longer.get(key) or film.followed_by(scene)
        if index % FRAMES_IN_A_PART == 0:
            yield from finish_part()
            films = dict.fromkeys(witnesses, Film())
    if index % FRAMES_IN_A_PART:
        yield from finish_part()
    if story:
        yield Part(STORY, 0, packed(story.told(replay, game)))


def draw_aside(record: bytes, game: str, names: Sequence[str], track: str) -> Iterator[Part]:
    """For a process that times bots, where a busy thread would add to their times.

    A game in the sandbox draws there. Any other gets a child process.
    """
    if issubclass(find_game(game), SandboxedGame):
        return _draw_record(record, game, names, track)
    return child.stream(_draw_record, record, game, names, track, memory_mib=8192, seconds=600)


def _draw_record(record: bytes, game: str, names: Sequence[str], track: str) -> Iterator[Part]:
    return draw(with_tidy_names(load_replay(record, game), names), [track])


def packed(value: object) -> bytes:
    return gzip.compress(json.dumps(value, separators=(",", ":")).encode(), 6, mtime=0)


class _Story:
    def __init__(self) -> None:
        self._table: Any = None
        self._positions: list[tuple[Stop, Json]] = []

    def add(self, stop: Stop, game: Game) -> None:
        if self._table is None:
            own = optional_module(type(game), "viewer")
            self._table = own.Viewer(game) if own else _Scores(game)
        self._positions.append((stop, self._table.position(game)))

    def told(self, replay: Replay, end: Game) -> Json:
        whole, *by_seat = (narrate(replay, seat, end) for seat in (None, *range(end.players)))
        shown = list(frames(self._positions, whole, by_seat))
        return {"setting": self._table.setting(), "frames": shown}


class _Scores:
    """The chart of a game that has no viewer of its own."""

    def __init__(self, game: Game) -> None:
        self._lower_is_better = game.lower_is_better
        self._low = self._high = 0.0

    def position(self, game: Game) -> Json:
        scores = game.current_scores() or [0] * game.players
        self._low, self._high = min(self._low, *scores), max(self._high, *scores)
        return {"race": [scores]}

    def setting(self) -> Json:
        ends = self._low, self._high if self._high > self._low else self._low + 1
        best, worst = ends if self._lower_is_better else reversed(ends)
        return {"measures": [{"title": "Score", "best": best, "worst": worst}]}


def _note(step: Move | Forfeit, game: Game) -> Json:
    if isinstance(step, Move):
        clock = {"ms": step.ms, "bank_ms": step.bank_ms}
        return {"action": as_text(step.action), "legal": _legal(game, step.seat), **clock}
    was_asked = step.reason == "illegal" and step.seat in game.to_move()
    return {"legal": _legal(game, step.seat)} if was_asked else {}


def _legal(game: Game, seat: int) -> list[str] | None:
    legal = game.legal_for(seat)
    return list(map(as_text, legal)) if legal and len(legal) <= _MAX_ACTIONS_SHOWN else None
