"""A game in progress. All of it is in a replay that has no result yet, so it can be stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

from arena.deals import Deal
from arena.players.protocol import Clock
from arena.referee import Conditions
from arena.replays.files import ActionBudget
from arena.replays.replay import Forfeit, Move, Player, Replay
from arena.rules.watchdog import GameCodeInAnyThread
from hegemon_kit.game import Game, IllegalAction
from hegemon_kit.values import as_json


class Progress:
    """Its methods raise GameError if the game's own code fails or hangs."""

    game: Game
    settled: int
    """How many of the moves may be told. The rest belong to an unfinished round."""

    def __init__(self, replay: Replay) -> None:
        self.game_code = GameCodeInAnyThread(replay.game)
        self._start = replay
        self._load(replay.moves, replay.forfeits)

    @classmethod
    def new(cls, names: Sequence[str], conditions: Conditions, deal: Deal) -> Self:
        rules = conditions.rules
        with GameCodeInAnyThread(rules.name):
            setup = deal.setup(rules, len(names), conditions.options)
        players = [Player(name, deal.bot_seed(seat)) for seat, name in enumerate(names)]
        clock = conditions.clock.to_json()
        return cls(Replay(rules.name, players, setup, [], [], {}, clock, conditions.game))

    @classmethod
    def taken_over(cls, replay: Replay, moves: int, names: Sequence[str]) -> Self:
        """After that many moves of a replay, or at the start of their round, with these players."""
        players = [
            Player(name, one.bot_seed) for one, name in zip(replay.players, names, strict=True)
        ]
        replay = replace(replay, players=players, record=None)
        return cls(_cut(replay, min(moves, cls(_cut(replay, moves)).settled)))

    @property
    def clock(self) -> Clock:
        return Clock(**self._start.clock or {})

    @property
    def replay(self) -> Replay:
        so_far = replace(self._start, moves=[*self.moves], forfeits=[*self.forfeits], result={})
        if self.game.result is None:
            return so_far
        with self.game_code:
            record = self.game.replay_record()
        return replace(so_far, result=self.game.result.to_json(), record=record)

    @property
    def mover(self) -> int | None:
        """None when the game is over."""
        return None if self.game.result else self.game.seat

    def play(self, action: Any, ms: float | None = None, bank_ms: float | None = None) -> None:
        """Make the mover's move. Raises IllegalAction, and then nothing has changed."""
        seat = self.game.seat
        with self.game_code:
            try:
                ActionBudget(self.game.players).spend(action)
                action = as_json(self.game.accept(seat, action))
                self._budgets[seat].spend(action)
                refusal = None
            except IllegalAction as error:
                refusal = error
        if refusal:
            raise refusal
        with self.game_code:
            self._apply(Move(seat, action, ms, bank_ms))
            self._play_stand_ins()

    def put_out(self, seat: int, reason: str) -> None:
        """A forfeit comes before its round, as the referee records it."""
        if self.game.result is None and seat not in self.game.forfeited:
            seats = [move.seat for move in self.moves[self.settled :]]
            kept = self.settled + [*seats, seat].index(seat)
            self._load(self.moves[:kept], [*self.forfeits, Forfeit(seat, self.settled, reason)])

    def history(self) -> Iterator[tuple[Game, Move | Forfeit | None]]:
        """The start, and then the position after each forfeit and each settled move."""
        game = self._start.start()
        yield game, None
        for number in range(self.settled + 1):
            for out in self.forfeits:
                if out.move == number and game.result is None:
                    game.forfeit(out.seat)
                    yield game, out
            if number < self.settled:
                game.apply(self.moves[number].action)
                yield game, self.moves[number]

    def _load(self, moves: Sequence[Move], forfeits: Sequence[Forfeit]) -> None:
        self.moves: list[Move] = []
        self.forfeits, self.settled = [*forfeits], 0
        with self.game_code:
            self.game = game = self._start.start()
            self._budgets = [ActionBudget(game.players) for _ in range(game.players)]
            for number, move in enumerate([*moves, None]):
                if leavers := [out.seat for out in forfeits if out.move == number]:
                    game.forfeit(*leavers)
                if move is None or game.result is not None:
                    break
                self._budgets[move.seat].spend(move.action)
                self._apply(move)
            self._play_stand_ins()

    def _play_stand_ins(self) -> None:
        while self.mover in self.game.forfeited:
            self._apply(Move(self.game.seat, self.game.stand_in_action(), ms=0))

    def _apply(self, move: Move) -> None:
        ends_round = len(self.game.to_move()) == 1
        self.game.apply(move.action)
        self.moves.append(move)
        if ends_round:
            self.settled = len(self.moves)


def _cut(replay: Replay, moves: int) -> Replay:
    forfeits = [out for out in replay.forfeits if out.move < moves]
    return replace(replay, moves=replay.moves[:moves], forfeits=forfeits)
