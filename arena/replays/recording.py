"""A playthrough that is kept as a replay, so that it can be stored at any move."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import msgspec

from arena.deals import Deal
from arena.games.stand_in import SandboxedGame
from arena.games.watchdog import GameCode
from arena.players.player import Conditions
from arena.rules.conversation import Transcript
from arena.rules.fairness import require_fair
from arena.rules.openings import dealt
from hegemon_kit.playthrough import Forfeit, Move, PackedMove, Playthrough, require_storable
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rounds import LARGE_ACTION_BYTES
from hegemon_kit.rules import GameError, IllegalAction, Json

from .files import MAX_MOVES_MIB
from .format import Participant
from .replay import Replay, catch_up


class Recording(Playthrough):
    """It goes on from where its replay stops. An error in the game raises GameError."""

    def __init__(self, replay: Replay, referee: Transcript | None = None) -> None:
        """Without its running `referee`, a refereed game goes only as far as its record."""
        self._start, self.game_code = replay, GameCode(replay.game)
        self._packed_bytes = 0
        with self.game_code:
            game = replay.new_game(replay.rules, referee)
            super().__init__(game, replay.bot_seeds, replay.known_clock)
        self.go_on_after(replay.moves, replay.forfeits)

    def go_on_after(self, moves: Sequence[Move], forfeits: Sequence[Forfeit]) -> None:
        """For a game that has no moves yet."""
        with self.game_code:
            catch_up(self, moves, forfeits)
            self.make_complete_rounds()

    @classmethod
    def new(
        cls,
        players: Sequence[str | Participant],
        conditions: Conditions,
        deal: Deal,
        referee: Transcript | None = None,
    ) -> Self:
        rules = conditions.rules
        require_fair(conditions.game, len(players), conditions.options)
        with GameCode(rules.name):
            setup, opening = dealt(
                rules, len(players), conditions.options, conditions.openings, deal
            )
        named = (Participant(one) if isinstance(one, str) else one for one in players)
        seated = [one._replace(bot_seed=deal.bot_seed(seat)) for seat, one in enumerate(named)]
        clock = conditions.clock.to_json()
        empty = Replay(rules.name, seated, setup, [], [], {}, clock, conditions.game)
        recording = cls(replace(empty, opening=len(opening.moves)), referee)
        for action in opening.moves:
            if not (seats := recording.waiting()) or recording.answer(seats[0], action):
                raise GameError(f"its rules do not allow the opening {opening.moves!s:.200}.")
        return recording

    @classmethod
    def taken_over(cls, replay: Replay, moves: int, names: Sequence[str]) -> Self:
        """After that many moves of a replay, or at the start of their round, with these players."""
        players = list(map(Participant, names, replay.bot_seeds))
        replay = replace(
            replay, players=players, record=replay.record if replay.is_refereed else None
        )
        # Through its replay again, which keeps no later reply of a referee.
        return cls(cls(_cut(replay, min(moves, len(cls(_cut(replay, moves)).moves)))).replay)

    @property
    def replay(self) -> Replay:
        moves = [*self.moves, *self.answers.values()]
        so_far = replace(self._start, moves=moves, forfeits=[*self.forfeits], result={})
        if self.game.result is None and not isinstance(self.game, RefereedGame):
            return so_far
        with self.game_code:
            record = self.game.replay_record()
        result = self.game.result.to_json() if self.game.result else {}
        return replace(so_far, result=result, record=record)

    def greeting(self, seat: int) -> Json:
        """A text bot hears no events, so one that joins late must read its earlier turns."""
        if not (isinstance(game := self.game, RefereedGame) and game.speaks_text):
            return super().greeting(seat)
        held = [game.view(seat)] if seat in self.answers else []
        return super().greeting(seat) | {"earlier": game.answered[seat] + held}

    def question_to_pass_on(self, seat: int) -> Json:
        """Quicker, as what only a bot reads may be left as JSON text, in a `msgspec.Raw`."""
        if isinstance(self.game, SandboxedGame):
            return self.question(seat, SandboxedGame.question)
        return self.question(seat)

    def answer_together(self, answers: Mapping[int, tuple[Any, float | None]]) -> bool:
        """A whole round's actions and times, in one call of a game in the sandbox.

        If it returns False, nothing has changed, and they must be given one by one.
        """
        game = self.game
        if not isinstance(game, SandboxedGame) or tuple(answers) != game.to_move():
            return False
        try:
            texts = [_as_stored(action) for action, _ in answers.values()]
        except IllegalAction:
            return False
        told = [self.told[seat] for seat in range(game.players)]
        asking = len(self.moves) + len(texts), told, self._bot_seeds
        with self.game_code:
            if not game.play_round(list(map(msgspec.Raw, texts)), asking):
                return False
            for text, (seat, (action, ms)) in zip(texts, answers.items(), strict=True):
                bank_ms = None if ms is None else int(self._banks[seat])
                self._log(Move(seat, action, ms, bank_ms), text)
            if game.forfeited:
                self.make_complete_rounds()
        return True

    def answer(self, seat: int, action: Any, ms: float | None = None) -> str | None:
        with self.game_code:
            return super().answer(seat, action, ms)

    def play_default(self, seat: int, reason: str, ms: float | None = None) -> None:
        with self.game_code:
            super().play_default(seat, reason, ms)

    def put_out(self, reasons: Mapping[int, str]) -> None:
        with self.game_code:
            super().put_out(reasons)

    def _accept(self, seat: int, action: Any) -> Any:
        if self.game.legal_for(seat) is None:
            _as_stored(action)
        return super()._accept(seat, action)

    def _log(self, move: Move, text: str = "") -> None:
        """`text` is its action's, if that is at hand."""
        if type(move) is PackedMove:
            self._packed_bytes += len(move[1])
        elif type(action := move.action) in (list, dict, str):
            text = text or msgspec.json.encode(action).decode()
            if len(text) > LARGE_ACTION_BYTES:
                return self._log(PackedMove(move.seat, text, *move[2:]))
        if self._packed_bytes > MAX_MOVES_MIB * 2**20:
            raise GameError(
                f"its actions take over {MAX_MOVES_MIB} MiB, which no replay can hold. Make the "
                "game shorter, or have `check` refuse large actions."
            )
        return super()._log(move)


def _as_stored(action: Any) -> str:
    """Raises IllegalAction for one that no replay could hold."""
    try:
        content = msgspec.json.encode(action)
        if b"null" in content:  # which is how it writes a NaN
            json.dumps(action, allow_nan=False)
    except (ValueError, RecursionError):
        raise IllegalAction("it holds NaN, half a character, or too many brackets") from None
    require_storable(action, len(content))
    return content.decode()


def _cut(replay: Replay, moves: int) -> Replay:
    forfeits = [out for out in replay.forfeits if out.move < moves]
    opening = min(replay.opening, moves)
    return replace(replay, moves=replay.moves[:moves], forfeits=forfeits, opening=opening)
