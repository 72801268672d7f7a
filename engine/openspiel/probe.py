"""Plays a game at random, to learn whether it works and how long it is.

Odd parameters can crash OpenSpiel or fill the memory, so they are tried in a process of their own.
"""

import json
import sys
from contextlib import suppress
from random import Random
from typing import Any

import pyspiel

MAX_MOVES = 20_000
"""More than chess allows, and still within a replay's limits."""
_CPU_SECONDS = 5
_MEMORY_BYTES = 2 * 1024**3
_GAMES = 3


def moves_per_seat(game: Any) -> float:
    random, moves = Random(0), 0
    for played in range(1, _GAMES + 1):
        state = game.new_initial_state()
        while not state.is_terminal() and moves < played * MAX_MOVES:
            if state.is_simultaneous_node():
                choices = [state.legal_actions(seat) for seat in range(game.num_players())]
                state.apply_actions([random.choice(legal or [0]) for legal in choices])
                moves += len(choices)
            else:
                moves += not state.is_chance_node()
                state.apply_action(random.choice(state.legal_actions()))
    return moves / _GAMES / int(game.num_players())


def try_elsewhere(name: str, parameters: dict[str, Any]) -> tuple[int, float]:
    """The number of players, and `moves_per_seat`. Raises ValueError with the cause."""
    import subprocess

    run = subprocess.run(
        [sys.executable, "-P", __file__],
        input=json.dumps([name, parameters]),
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if run.returncode < 0:
        raise ValueError(f"it crashed, or took over {_CPU_SECONDS} s for {_GAMES} random games")
    if run.returncode:
        raise ValueError(run.stderr.strip().rpartition("\n")[2][:300])
    players, moves = json.loads(run.stdout.strip().rpartition("\n")[2])
    return players, moves


def _main() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    try:
        game = pyspiel.load_game(*json.load(sys.stdin))
        print(json.dumps([game.num_players(), moves_per_seat(game)]))
    except Exception as error:
        sys.exit(" ".join(str(error).rpartition("open_spiel/")[2].split()) or type(error).__name__)


if __name__ == "__main__":
    _main()
