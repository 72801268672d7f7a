"""The check that a bot must pass before it is rated, the same locally and on upload."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from arena import contestants
from arena.deals import Deal
from arena.models.accounts import Usage
from arena.players.bot import Contestant
from arena.players.engines import Engine
from arena.players.faults import Symptom
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.reports.diagnosis import explain, explain_defaults
from arena.reports.report import Report
from hegemon_kit.sides import shape_of
from sandbox.interface import Sandbox, SandboxError

# The random bot tries every action, so it shows a bot more of the game than a better player would.
_OPPONENT = "house:random"
_SEED = 0
_SECONDS_IN_A_SHORT_GAME = 0.5


class _SeenEnough(Exception):
    pass


def check(
    sandbox: Sandbox,
    bot: Contestant,
    tables: Iterable[tuple[int, Conditions]],
    tell: Callable[[str], None] = lambda note: None,
    note_usage: Callable[[Usage], None] = lambda usage: None,
) -> Report | None:
    """Play on every side at each table size, under its conditions. Returns the first failure.

    The game is whole on each table's last side, and on one with a seat number that is new. The
    others are cut short for a slow bot, which would take minutes, or for one with a model.
    In a game with no random bot, it takes every seat at once.
    `tell` hears of answers that the game's default action replaced, or that a model got wrong.
    Those fail only a bot that never answers. `note_usage` hears what each whole game took of
    the bot's model.
    """
    bot = replace(bot, is_checked=True) if isinstance(bot, Engine) else bot
    load = cache(lambda game: contestants.load(sandbox, _OPPONENT, game=game))

    def stop_if_slow(seconds_in_game: float) -> None:
        if bot.on_move:
            bot.on_move(seconds_in_game)
        if bot.model or seconds_in_game > _SECONDS_IN_A_SHORT_GAME:
            raise _SeenEnough

    missed, has_answered = None, False
    for players, conditions, side, is_whole in _sides_to_try(tables):
        own = bot if is_whole else replace(bot, on_move=stop_if_slow)
        side = side if conditions.rules.has_random_bot else tuple(range(players))
        seats = [own if seat in side else load(conditions.game) for seat in range(players)]
        fixture = Fixture(seats, Deal.from_seed(_SEED, players), conditions)
        try:
            record = play_game(sandbox, fixture)
        except _SeenEnough:
            continue
        if record.usage:
            note_usage(usage := Usage.of_side(record.usage.values()))
        if (seat := min(record.faults.keys() & side, default=None)) is not None:
            report = explain(fixture, record, seat)
            if record.faults[seat].symptom is not Symptom.NO_MOVE:
                return replace(report, cure=" ".join([report.cure, *bot.notes]))
            # A model errs by chance, so the same prompt would pass for one student and not another.
            missed, has_answered = missed or report, has_answered or usage.answers > usage.illegal
            continue
        if record.faults:
            failure = explain(fixture, record, next(iter(record.faults)))
            raise SandboxError(f"{_OPPONENT} could not finish the check game. {failure}")
        answers = record.replay.moves[record.replay.opening :]
        has_answered |= any(move.seat in side and not move.default for move in answers)
        for seat in sorted(record.first_misses.keys() & side):
            missed = missed or explain_defaults(fixture, record, seat)
    if missed and has_answered:
        tell(f"{missed.summary} {missed.cure}")
    return None if has_answered else missed


def _sides_to_try(
    tables: Iterable[tuple[int, Conditions]],
) -> Iterator[tuple[int, Conditions, tuple[int, ...], bool]]:
    tried: set[int] = set()
    for players, conditions in tables:
        sides = shape_of(conditions.rules, players, conditions.options).sides
        for side in reversed(sides) if conditions.rules.has_random_bot else sides[-1:]:
            yield players, conditions, side, side is sides[-1] or not tried.issuperset(side)
            tried.update(side)
