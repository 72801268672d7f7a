"""The check that a bot must pass before it is rated, the same locally and on upload."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from arena import contestants
from arena.deals import Deal
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.reports.diagnosis import explain
from arena.reports.report import Report
from sandbox.interface import Sandbox, SandboxError

# The random bot tries every action, so it shows a bot more of the game than a better player would.
_OPPONENT = "house:random"
_SEED = 0
_SECONDS_IN_A_SHORT_GAME = 0.5


class _SeenEnough(Exception):
    pass


def check(
    sandbox: Sandbox, bot: Contestant, tables: Iterable[tuple[int, Conditions]]
) -> Report | None:
    """Play in every seat at each table size, under its conditions. Returns the first failure.

    The game is whole in each table's last seat, and in a seat number that is new. The others are
    cut short for a slow bot, which would otherwise hold a worker for minutes.
    """
    load = cache(lambda game: contestants.load(sandbox, _OPPONENT, game=game))

    def stop_if_slow(seconds_in_game: float) -> None:
        if bot.on_move:
            bot.on_move(seconds_in_game)
        if seconds_in_game > _SECONDS_IN_A_SHORT_GAME:
            raise _SeenEnough

    for players, conditions, seat, is_whole in _seats_to_try(tables):
        seats = [load(conditions.game)] * players
        seats[seat] = bot if is_whole else replace(bot, on_move=stop_if_slow)
        fixture = Fixture(seats, Deal.from_seed(_SEED, players), conditions)
        try:
            record = play_game(sandbox, fixture)
        except _SeenEnough:
            continue
        if seat in record.faults:
            report = explain(fixture, record, seat)
            return replace(report, cure=" ".join([report.cure, *bot.notes]))
        if record.faults:
            failure = explain(fixture, record, next(iter(record.faults)))
            raise SandboxError(f"{_OPPONENT} could not finish the check game. {failure}")
    return None


def _seats_to_try(
    tables: Iterable[tuple[int, Conditions]],
) -> Iterator[tuple[int, Conditions, int, bool]]:
    tried: set[int] = set()
    for players, conditions in tables:
        for seat in reversed(range(players)):
            yield players, conditions, seat, seat == players - 1 or seat not in tried
            tried.add(seat)
