"""Takes a judge through a replay. It is shown each move as the mover's bot was, and no more."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from statistics import fmean
from typing import Any, Generic, NamedTuple, NotRequired, Self, TypedDict, TypeVar

from arena import cores
from arena.games.process import Remote
from arena.games.stand_in import SandboxedGame
from arena.games.watchdog import GameCode
from arena.replays.replay import Replay
from arena.text import printable, shorten
from arena.verbs import with_plain_verbs
from hegemon_kit.copies import has_copies
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Clock, Move
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import FORFEIT, Json
from hegemon_kit.values import as_json, find, is_same

from .engines import engine_judge
from .judges import Judging, MoveJudge, has_own_judge

_AS_IN_ANY_GAME = {"bot_seed": 0, "clock": Clock().to_json()}
_SEARCH = "a short search, which misses most mistakes in a long game"
COSTLY = 0.05
"""A smaller loss may be only the judge's own error."""


class NoReview(Exception):
    """Its text says why, for the person who asked."""


class _Assessment(TypedDict):
    best: Any
    loss: float
    chances: NotRequired[list[float]]
    advice: NotRequired[str | None]
    reason: NotRequired[str | None]
    habit: NotRequired[str | None]


class ReviewedMove(NamedTuple):
    move: int
    seat: int
    action: Any
    best: Any
    loss: float
    """In expected score, from 0 to 1."""
    advice: str = ""
    """The better move in words."""
    habit: str = ""
    """The kind of mistake."""
    reason: str = ""
    """Why the other move is better, as a sentence."""

    @property
    def lesson(self) -> str:
        return f"{self.reason} Better: {self.advice}".strip()


class GameReview(NamedTuple):
    moves: list[ReviewedMove]
    chances: list[list[float]]
    """Each seat's chance of winning, at the start and after each move. Empty if not known."""
    judge: str = ""
    """Who judged it. Reviews from earlier releases do not say."""

    @property
    def legend(self) -> str:
        meaning = "A move's cost is how much it lowers the result that its player can expect."
        return f"{meaning} The judge was {self.judge}." if self.judge else meaning

    def costliest(self, seat: int) -> list[ReviewedMove]:
        costly = [move for move in self.moves if move.seat == seat and move.loss >= COSTLY]
        return sorted(costly, key=lambda move: -move.loss)

    def to_json(self) -> Json:
        return self._asdict() | {"moves": [move._asdict() for move in self.moves]}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        moves = [ReviewedMove(**move) for move in data["moves"]]
        return cls(moves, data["chances"], data.get("judge", ""))


def require_judge(rules: type[Game]) -> None:
    """Raises NoReview."""
    if issubclass(rules, RefereedGame):
        raise NoReview(f"{rules.title} has no review: only its referee program knows its rules.")
    if not (has_own_judge(rules) or rules.perfect_information):
        raise NoReview(f"{rules.title} has no review: it has secrets, and no judge of its own.")


def _assessor(replay: Replay, judge: MoveJudge | None) -> Callable[[Json, Json, Any], Json | None]:
    rules, players = replay.rules, len(replay.players)
    if not judge:
        require_judge(rules)
    if issubclass(rules, SandboxedGame) and not judge:
        (remote := Remote(rules.process)).make(Judging, players, returns=None)
        return partial(remote.change, "assess", returns=_Assessment | None)
    if not (judge or has_own_judge(rules) or has_copies(replay.start())):
        raise NoReview(
            "This game has no review: its options give it secrets, or its rules are not here."
        )
    with GameCode(replay.game):
        return Judging(rules, players, judge).assess


def review(
    replay: Replay, seats: Collection[int] | None = None, judge: MoveJudge | None = None
) -> GameReview:
    """Of a replay that verifies. The chances mean something only if all seats are judged.

    Raises NoReview, GameError or SandboxError.
    """
    if judge or has_own_judge(replay.rules):
        return _judged(replay, seats, judge)._replace(judge="this game's own")
    with engine_judge(replay) as engine:
        name = shorten(printable(engine.name), 80) or "an engine" if engine else _SEARCH
        return _judged(replay, seats, engine)._replace(judge=name)


def _judged(replay: Replay, seats: Collection[int] | None, judge: MoveJudge | None) -> GameReview:
    players, moves = len(replay.players), []
    assess, game_code = _assessor(replay, judge), GameCode(replay.game)
    chances = [[1 / players] * players] if judge or has_own_judge(replay.rules) else []
    starts: dict[int, Json] = {}
    for playthrough, move in replay.walk():
        if not isinstance(move, Move):
            continue
        cores.share()
        game, seat, found = playthrough.game, move.seat, None
        is_own = seat not in game.forfeited and len(playthrough.moves) >= replay.opening
        if is_own and (seats is None or seat in seats):
            with game_code:
                if seat not in starts:
                    starts[seat] = as_json(playthrough.greeting(seat) | _AS_IN_ANY_GAME)
                question = as_json(playthrough.question(seat) | {"bank_ms": 0})
                if found := assess(starts[seat], question, move.action):
                    moves.append(_reviewed(len(playthrough.moves), game, question, move, found))
        if found and "chances" not in found:
            chances = []
        if chances:
            chances.append(_among_those_in_play(found["chances"] if found else chances[-1], game))
    if chances and replay.result["reason"] != FORFEIT:  # which comes after the last move
        chances[-1] = _shares([float(rank == 1) for rank in replay.result["ranks"]])
    return GameReview(moves, chances)


def _reviewed(number: int, game: Game, question: Json, move: Move, found: Json) -> ReviewedMove:
    seat, action = move.seat, move.action
    best, loss = as_json(found["best"]), round(min(1.0, found["loss"]), 3)
    if loss <= 0 or is_same(best, action):
        return ReviewedMove(number, seat, action, action, 0.0)
    offered = question["legal"] or [best]
    narrator, at = game.narrator([""] * game.players), find(best, offered) or 0
    label, name = (
        tell(question["view"], offered)[at] for tell in (narrator.labels, narrator.names_of)
    )
    advice = found.get("advice") or (name if label == name else with_plain_verbs(label))
    habit = found.get("habit") or "Other mistakes"
    return ReviewedMove(number, seat, action, best, loss, advice, habit, found.get("reason") or "")


def _among_those_in_play(chances: list[float], game: Game) -> list[float]:
    return _shares(
        [(one + 1e-9) * (seat not in game.forfeited) for seat, one in enumerate(chances)]
    )


def _shares(weights: list[float]) -> list[float]:
    return [round(weight / sum(weights), 3) for weight in weights]


Where = TypeVar("Where")
_EXAMPLES = 3


class Habit(NamedTuple, Generic[Where]):
    name: str
    times: int
    loss_per_game: float
    examples: list[tuple[Where, ReviewedMove]]
    """The costliest first."""
    mean_loss: float


def costly_habits(played: Sequence[tuple[Where, GameReview, int]]) -> list[Habit[Where]]:
    """Takes each game with its review and the bot's seat. The costliest habit comes first."""
    mistakes = defaultdict(list)
    for where, review, seat in played:
        for move in review.costliest(seat):
            mistakes[move.habit].append((where, move))
    habits = [
        Habit(
            name,
            len(found),
            sum(move.loss for _, move in found) / len(played),
            sorted(found, key=lambda example: -example[1].loss)[:_EXAMPLES],
            fmean(move.loss for _, move in found),
        )
        for name, found in mistakes.items()
    ]
    return sorted(habits, key=lambda habit: -habit.loss_per_game)
