"""A replay that the installed OpenSpiel cannot play, or none is there, is told from its record."""

import re
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar, Self

from hegemon_kit.game import (
    FORFEIT,
    MAX_PLAYERS,
    Caveat,
    Game,
    GameError,
    IllegalAction,
    InvalidSetup,
    Json,
    Result,
    Verdict,
)

from . import INSTALL, PREFIX, find
from .base import TextGame
from .traits import traits_of

if TYPE_CHECKING:
    from arena.replays.replay import Replay

_LISTS = {"chance": int, "names": str, "positions": str}
_NOT_CHECKED = "so its moves, its chance and its result were not checked"


def rules_for(replay: "Replay") -> type[Game]:
    """OpenSpiel's game if that can play the replay, else its record. Raises GameError."""
    if replay.record is None:
        return find(replay.game)
    version = _version_in(replay.record)
    played = f"It was played with OpenSpiel {version}"
    try:
        from .adapter import VERSION
    except ImportError:
        text = f"{played}, and none is installed, {_NOT_CHECKED}. {INSTALL}"
        return _recorded(replay, Caveat(Verdict.UNCHECKED, text))
    if version == VERSION:
        return find(replay.game)
    try:
        if not (fault := replay.fault_under(rules := find(replay.game))):
            return rules
    except GameError as error:
        fault = str(error)
    text = (
        f"{played}, and {VERSION} plays it differently, {_NOT_CHECKED}. Use OpenSpiel {version}. "
        f"The first difference: {fault}"
    )
    return _recorded(replay, Caveat(Verdict.DISPUTED, text))


def _version_in(record: Json) -> str:
    for key, kind in _LISTS.items():
        items = record.get(key)
        if not isinstance(items, list) or any(type(item) is not kind for item in items):
            wanted = "whole numbers" if kind is int else "texts"
            raise GameError(f"record.{key} must be a list of {wanted}")
    if not isinstance(version := record.get("openspiel"), str) or not re.fullmatch(
        r"[\w.+-]{1,40}", version
    ):
        raise GameError("record.openspiel must be a version, such as 2.0.2")
    return version


def _recorded(replay: "Replay", caveat: Caveat) -> type[Game]:
    traits = traits_of(replay.game.removeprefix(PREFIX))
    declared = {"name": replay.game, "traits": traits, "_replay": replay, "_caveat": caveat}
    return type("RecordedGame", (RecordedGame,), declared)


class RecordedGame(TextGame):
    """It knows no rules: the one legal move is the next one of its replay. It hides nothing."""

    _replay: ClassVar["Replay"]
    _caveat: ClassVar[Caveat]
    perfect_information = True
    table_sizes = tuple(range(2, MAX_PLAYERS + 1))

    def __init__(self, players: int, setup: Json) -> None:
        self.players, self.forfeited, self.result, self.history = players, frozenset(), None, []
        self.seat = self._made = 0
        self._record = self._replay.record or {}
        self._check_shape()
        self._advance()

    def _check_shape(self) -> None:
        moves, result = self._replay.moves, self._replay.result
        if self.players not in self.table_sizes:
            raise InvalidSetup(f"no game is for {self.players} players")
        if len(self._record["names"]) != len(moves) or not self._record["positions"]:
            raise InvalidSetup("the record needs a name for each move, and the last position")
        if any(move.seat not in range(self.players) or move.action == FORFEIT for move in moves):
            raise InvalidSetup("a move has no seat of this table, or no action")
        for key in ("ranks", "scores"):
            numbers = result.get(key)
            if not isinstance(numbers, list) or len(numbers) != self.players:
                raise InvalidSetup(f"the result's {key} must have a number for each seat")
            if any(type(one) not in (int, float) or abs(one) > 2**53 for one in numbers):
                raise InvalidSetup(f"the result's {key} must have a number for each seat")
        if not isinstance(result.get("reason"), str):
            raise InvalidSetup("the result's reason must be text")

    def _advance(self) -> None:
        replay = self._replay
        if self._made < len(replay.moves):
            self.seat = replay.moves[self._made].seat
        elif len(self.forfeited) == len(replay.forfeits):
            reason, ranks, scores = (replay.result[key] for key in ("reason", "ranks", "scores"))
            self.result = Result(reason, tuple(ranks), {"scores": scores})

    def rules(self) -> Json:
        raise GameError(f"the bots' messages cannot be made again. {self._caveat.text}")

    def legal(self) -> tuple[Any, ...]:
        return tuple(move.action for move in self._replay.moves[self._made : self._made + 1])

    def legal_for(self, seat: int) -> None:
        """What else was legal is not known."""

    def accept(self, seat: int, action: Any) -> Any:
        if self.legal() != (action,):
            raise IllegalAction("only the recorded move is known")
        return action

    def apply(self, action: Any) -> None:
        name = self._record["names"][self._made]
        self.history.append({"seat": self.seat, "action": action, "name": name})
        self._made += 1
        self._advance()

    def forfeit(self, *seats: int) -> None:
        self._record_forfeit(seats)
        self._advance()

    def text(self, seat: int | None) -> str:
        """A record that has too few positions has the last ones."""
        positions = self._record["positions"]
        place = len(positions) - 1 - (len(self._replay.moves) - self._made)
        return positions[place] if place >= 0 else ""

    def view(self, seat: int) -> Json:
        return {"text": self.text(seat), "names": []}

    def position_text(self, seat: int | None) -> str:
        return super().position_text(seat) or "This position is not in the replay."

    def events(self, seat: int, since: int = 0) -> list[Json]:
        return self.history[since:]

    def current_scores(self) -> list[float] | None:
        return self.result and list(self.result.details["scores"])

    def copy(self) -> Self:
        twin = copy(self)
        twin.history = self.history.copy()
        return twin

    def check_record(self) -> Caveat:
        return self._caveat
