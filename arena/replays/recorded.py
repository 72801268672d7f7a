"""A replay that the installed OpenSpiel cannot play, or none is there, is told from its record."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Annotated, Any, ClassVar

import msgspec

from engine.openspiel import INSTALL, find
from engine.openspiel.base import TextGame
from engine.openspiel.traits import PREFIX, traits_of
from hegemon_kit.game import Caveat, Confirmation, Game
from hegemon_kit.rules import FORFEIT, GameError, IllegalAction, InvalidSetup, Json, Result
from hegemon_kit.traits import MAX_PLAYERS

from .format import ReplayData

_NOT_CHECKED = "so its moves, its chance and its result were not checked"
_Number = (
    Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]
    | Annotated[float, msgspec.Meta(ge=-(2**53), le=2**53)]
)


class _Record(msgspec.Struct):
    openspiel: Annotated[str, msgspec.Meta(pattern=r"\A[\w.+-]{1,40}\Z")]
    chance: list[int]
    names: list[str]
    positions: Annotated[list[str], msgspec.Meta(min_length=1)]


class _Outcome(msgspec.Struct):
    reason: str
    ranks: list[Any]
    scores: list[Any]
    sides: list[list[int]] = []


def rules_for(replay: ReplayData, fault_under: Callable[[type[Game]], str | None]) -> type[Game]:
    """OpenSpiel's game if that can play the replay, else its record. Raises GameError."""
    try:
        version = msgspec.convert(replay.record, _Record).openspiel
    except msgspec.ValidationError as error:
        raise GameError(f"record: {error}") from None
    played = f"It was played with OpenSpiel {version}"
    try:
        from engine.openspiel.adapter import VERSION
    except ImportError:
        text = f"{played}, and none is installed, {_NOT_CHECKED}. {INSTALL}"
        return _recorded(replay, Caveat(Confirmation.UNCHECKED, text))
    if version == VERSION:
        return find(replay.game)
    try:
        if not (fault := fault_under(rules := find(replay.game))):
            return rules
    except GameError as error:
        fault = str(error)
    text = (
        f"{played}, and {VERSION} plays it differently, {_NOT_CHECKED}. Use OpenSpiel {version}. "
        f"The first difference: {fault}"
    )
    return _recorded(replay, Caveat(Confirmation.DISPUTED, text))


def _recorded(replay: ReplayData, caveat: Caveat) -> type[Game]:
    traits = traits_of(replay.game.removeprefix(PREFIX))
    declared = {"name": replay.game, "traits": traits, "_replay": replay, "_caveat": caveat}
    return type("RecordedGame", (RecordedGame,), declared)


class RecordedGame(TextGame):
    """It knows no rules: the one legal move is the next one of its replay. It hides nothing."""

    _replay: ClassVar[ReplayData]
    _caveat: ClassVar[Caveat]
    perfect_information = True
    public_actions = True
    table_sizes = tuple(range(1, MAX_PLAYERS + 1))

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        return {}

    def start(self) -> None:
        self._progress.is_open = False  # there are no rules to copy
        moves, self._record = self._replay.moves, self._replay.record or {}
        if len(self._record["names"]) != len(moves):
            raise InvalidSetup("the record needs a name for each move")
        if any(move.seat not in range(self.players) or move.action == FORFEIT for move in moves):
            raise InvalidSetup("a move has no seat of this table, or no action")
        try:
            self._outcome = outcome = msgspec.convert(self._replay.result, _Outcome)
            for numbers in (outcome.ranks, outcome.scores):
                msgspec.convert(numbers, tuple[(_Number,) * self.players])  # type: ignore[misc]
        except msgspec.ValidationError as error:
            raise InvalidSetup(f"each seat needs a rank and a score: {error}") from None
        seats = sorted(chain(*outcome.sides))
        if outcome.sides and (seats != [*range(self.players)] or not all(outcome.sides)):
            raise InvalidSetup("the result's sides must name each seat once")
        self._stop_early("")

    def rules(self) -> Json:
        raise GameError(f"the bots' messages cannot be made again. {self._caveat.text}")

    def accept(self, seat: int, action: Any) -> Any:
        if self.stand_in_action() != action:
            raise IllegalAction("only the recorded move is known")
        return action

    def stand_in_action(self) -> Any:
        return self._replay.moves[self._progress.moves].action

    def forfeit(self, *seats: int) -> None:
        super().forfeit(*seats)
        self._stop_early("")

    def text(self, seat: int | None) -> str:
        """A record that has too few positions has the last ones."""
        positions = self._record["positions"]
        place = len(positions) - 1 - (len(self._replay.moves) - self._progress.moves)
        return positions[place] if place >= 0 else ""

    def view(self, seat: int) -> Json:
        return {"text": self.text(seat), "names": []}

    def position_text(self, seat: int | None) -> str:
        return super().position_text(seat) or "This position is not in the replay."

    def check_record(self) -> Caveat:
        return self._caveat

    def _event_of_move(self, seat: int, action: Any) -> Json:
        return {"seat": seat, "action": action, "name": self._record["names"][self._progress.moves]}

    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        self._stop_early("")

    def _coming_movers(self) -> Sequence[int]:
        """After the last move, only forfeits are left."""
        coming = self._replay.moves[self._progress.moves : self._progress.moves + 1]
        return [move.seat for move in coming] or [0]

    def _stop_early(self, reason: str) -> None:
        """It ends where its replay does, and nowhere else."""
        replay, outcome = self._replay, self._outcome
        if (self._progress.moves, len(self.forfeited)) == (len(replay.moves), len(replay.forfeits)):
            sides = {"sides": outcome.sides} if outcome.sides else {}
            details = {"scores": outcome.scores, **sides}
            self._progress.result = Result(outcome.reason, tuple(outcome.ranks), details)
