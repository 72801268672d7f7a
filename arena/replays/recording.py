"""A playthrough that is kept as a replay, so that it can be stored at any move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from arena.deals import Deal
from arena.players.player import Conditions
from arena.rules.conversation import Transcript
from arena.rules.fairness import require_fair
from arena.rules.watchdog import GameCode, GameCodeInAnyThread
from hegemon_kit.playthrough import Playthrough
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import Json

from .files import ActionBudget
from .format import Participant
from .replay import Replay


class Recording(Playthrough):
    """It goes on from where its replay stops. An error or a hang in the game raises GameError."""

    def __init__(
        self, replay: Replay, game_code: GameCode | None = None, referee: Transcript | None = None
    ) -> None:
        """Without its running `referee`, a refereed game goes only as far as its record."""
        self._start, self.game_code = replay, game_code or GameCodeInAnyThread(replay.game)
        self._budgets = [ActionBudget(len(replay.players)) for _ in replay.players]
        with self.game_code:
            game = replay.new_game(replay.rules, referee)
            super().__init__(game, replay.bot_seeds, replay.known_clock)
            for _ in self.follow(replay.moves, replay.forfeits):
                pass
            self.make_complete_rounds()

    @classmethod
    def new(
        cls,
        players: Sequence[str | Participant],
        conditions: Conditions,
        deal: Deal,
        game_code: GameCode | None = None,
        referee: Transcript | None = None,
    ) -> Self:
        rules, game_code = conditions.rules, game_code or GameCodeInAnyThread(conditions.rules.name)
        require_fair(conditions.game, len(players), conditions.options)
        with game_code:
            setup = deal.setup(rules, len(players), conditions.options)
        named = (Participant(one) if isinstance(one, str) else one for one in players)
        seated = [one._replace(bot_seed=deal.bot_seed(seat)) for seat, one in enumerate(named)]
        clock = conditions.clock.to_json()
        empty = Replay(rules.name, seated, setup, [], [], {}, clock, conditions.game)
        return cls(empty, game_code, referee)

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
        if self.game.legal_for(seat) is not None:
            return super()._accept(seat, action)
        left = self._budgets[seat].after(action)
        action, self._budgets[seat] = super()._accept(seat, action), left
        return action


def _cut(replay: Replay, moves: int) -> Replay:
    forfeits = [out for out in replay.forfeits if out.move < moves]
    return replace(replay, moves=replay.moves[:moves], forfeits=forfeits)
