"""The check that a bot must pass before it is rated, the same at home and on upload."""

from collections.abc import Iterable

from arena import contestants
from arena.deals import Deal
from arena.diagnosis import explain
from arena.referee import Conditions, Contestant, Fixture, play_game
from arena.reports import Report
from sandbox import Sandbox, SandboxError

# The random bot uses every effect, so it shows a bot more of the game than a better player would.
_OPPONENT = "house:random"
_SEED = 0


def check(
    sandbox: Sandbox, bot: Contestant, tables: Iterable[tuple[int, Conditions]]
) -> Report | None:
    """Play one game at each table size, under its conditions. Returns the first failure.

    The bot takes the last seat, for authors try the first themselves.
    """
    opponent = contestants.load(sandbox, _OPPONENT)
    for players, conditions in tables:
        seat = players - 1
        fixture = Fixture([*[opponent] * seat, bot], Deal.from_seed(_SEED, players), conditions)
        record = play_game(sandbox, fixture)
        if seat in record.faults:
            return explain(fixture, record, seat)
        if record.faults:
            failure = explain(fixture, record, next(iter(record.faults)))
            raise SandboxError(f"{_OPPONENT} could not finish the check game. {failure}")
    return None
