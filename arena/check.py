"""The check that a bot must pass before it is rated, the same locally and on upload."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from arena import contestants
from arena.play.deals import Deal
from arena.play.referee import Conditions, Contestant, Fixture, play_game
from arena.reports import Report
from arena.reports.diagnosis import explain
from sandbox import Sandbox, SandboxError

# The random bot tries every action, so it shows a bot more of the game than a better player would.
_OPPONENT = "house:random"
_SEED = 0


def check(
    sandbox: Sandbox, bot: Contestant, tables: Iterable[tuple[int, Conditions]]
) -> Report | None:
    """Play at each table size, under its conditions. Returns the first failure.

    The bot takes each table's last seat, and then each seat number that it has not had yet.
    """
    load = cache(lambda game: contestants.load(sandbox, _OPPONENT, game=game))
    for players, conditions, seat in _seats_to_try(tables):
        seats = [bot if number == seat else load(conditions.game) for number in range(players)]
        fixture = Fixture(seats, Deal.from_seed(_SEED, players), conditions)
        record = play_game(sandbox, fixture)
        if seat in record.faults:
            report = explain(fixture, record, seat)
            return replace(report, cure=" ".join([report.cure, *bot.notes]))
        if record.faults:
            failure = explain(fixture, record, next(iter(record.faults)))
            raise SandboxError(f"{_OPPONENT} could not finish the check game. {failure}")
    return None


def _seats_to_try(
    tables: Iterable[tuple[int, Conditions]],
) -> Iterator[tuple[int, Conditions, int]]:
    tried: set[int] = set()
    for players, conditions in tables:
        for seat in reversed(range(players)):
            if seat == players - 1 or seat not in tried:
                tried.add(seat)
                yield players, conditions, seat
