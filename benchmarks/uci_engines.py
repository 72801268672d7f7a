"""Games between two quick UCI engines, here and in a peer: `python -m benchmarks.uci_engines`.

Both sides play the same game: Stockfish against itself, with a fixed number of nodes for a move.
Ours are in Docker, and start anew for every game. The peer is a plain python-chess loop.

Stockfish loads its network at every start, so quicker moves favour a peer that keeps its engines.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import chess
import chess.engine

from arena import contestants
from arena.deals import Deal
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox
from sandbox.options import Options

from .ratios import Ratio, per_second, print_ratios, take_turns

GAME = "openspiel:chess"
NODES = 2000
ROUNDS = 5
SECONDS_A_TURN = 2
_SCRIPT = """\
cd "$(dirname "$0")"
perl -pe 'BEGIN {{ $| = 1 }} s/^go .*/go nodes {nodes}/' | ./stockfish
"""


def write_stockfish(folder: Path, nodes: int, skill: int = 20) -> Path:
    """It ignores the clock, so that its play does not depend on the machine."""
    folder.mkdir()
    shutil.copy(shutil.which("stockfish") or "/usr/games/stockfish", folder)
    (folder / "run.sh").write_text(_SCRIPT.format(nodes=nodes))
    (folder / "hegemon.toml").write_text(f'protocol = "uci"\n[options]\n"Skill Level" = {skill}\n')
    return folder


def ours(sandbox: Sandbox, engine: Contestant) -> int:
    conditions = Conditions(GAME, Clock(10_000, 0))
    record = play_game(sandbox, Fixture([engine, engine], Deal.fresh(), conditions))
    assert not record.faults, record.faults
    return len(record.replay.moves)


def start(folder: Path, cleanup: ExitStack) -> list[chess.engine.SimpleEngine]:
    command = ["bash", str(folder / "run.sh")]
    engines = [chess.engine.SimpleEngine.popen_uci(command, setpgrp=True) for _ in range(2)]
    return [cleanup.enter_context(engine) for engine in engines]


def peer(engines: list[chess.engine.SimpleEngine]) -> int:
    board, limit, game = chess.Board(), chess.engine.Limit(nodes=NODES), object()
    # The endings that OpenSpiel knows. Asking `claim_draw` would be far slower.
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
        move = engines[board.turn].play(board, limit, game=game).move
        assert move
        board.push(move)
    return board.ply()


def restarting_peer(folder: Path) -> int:
    with ExitStack() as cleanup:
        return peer(start(folder, cleanup))


def ratios(kind: str = "docker") -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        folder = write_stockfish(Path(scratch, "stockfish"), NODES)
        options = Options.from_environment(Path(scratch, "cache"))
        sandbox = cleanup.enter_context(open_sandbox(kind, options))
        games = {
            "ours": partial(ours, sandbox, contestants.load(sandbox, folder, game=GAME)),
            "restarted": partial(restarting_peer, folder),
            "kept": partial(peer, start(folder, cleanup)),
        }
        [moves] = {game() for game in games.values()}  # this also warms the containers
        turns = {
            name: partial(per_second, game, time.perf_counter, SECONDS_A_TURN)
            for name, game in games.items()
        }
        rate = {name: value / moves for name, value in take_turns(turns, ROUNDS).items()}
    what = f"Games of two UCI engines in the {kind} sandbox"
    yield Ratio(what, rate["ours"], "python-chess, new engines each game", rate["restarted"], 0.8)
    yield Ratio(what, rate["ours"], "python-chess, the same engines", rate["kept"], 0.8)


if __name__ == "__main__":
    print_ratios(ratios(*sys.argv[1:]))
