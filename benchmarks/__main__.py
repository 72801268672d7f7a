"""`make bench`: the table in docs/performance.md. It needs Docker, Redis and PostgreSQL."""

from collections.abc import Iterator

from . import (
    crowds,
    engine_speed,
    folder_games,
    history,
    learning,
    native,
    referee_speed,
    remote,
    sandbox_cost,
    site_speed,
    uci_engines,
    watching,
)
from .ratios import Ratio, print_ratios


def ratios() -> Iterator[Ratio]:
    yield from engine_speed.ratios()
    yield from native.ratios()
    yield from learning.ratios()
    yield from sandbox_cost.ratios(sandbox_cost.measure()[0])
    yield from referee_speed.ratios()
    yield from folder_games.ratios()
    yield from uci_engines.ratios()
    yield from site_speed.ratios()
    yield from crowds.ratios()
    yield from remote.ratios()
    yield from history.ratios()
    yield from watching.ratios()


if __name__ == "__main__":
    print_ratios(ratios())
