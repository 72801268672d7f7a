"""Replays for the viewer's tests, played by the engine alone."""

import gzip
import json
import random
from pathlib import Path

import tests.engine.civ
from arena.replays.format import Participant
from arena.replays.replay import Replay
from engine.civ.game import Civ
from hegemon_kit.playthrough import Forfeit, Move

NAMES = ("Ada", "Ben", "Cy", "Di")
HOSTILE = '</script><!--<img src=x onerror="document.title=1">\x1b[31m'


def played(players=2, *, seed=1, names=NAMES, forfeits=()):
    """A game of random moves. `forfeits` holds (move, reason), for whoever is then to move."""
    chance = random.Random(seed)
    setup = Civ.new_setup(players, chance.shuffle)
    game, moves, out, due = Civ(players, setup), [], [], dict(forfeits)
    while game.result is None:
        if reason := due.pop(len(moves), None):
            out.append(Forfeit(game.seat, len(moves), reason))
            game.forfeit(game.seat)
            continue
        if game.seat in game.forfeited:
            move = Move(game.seat, game.stand_in_action(), 0)
        else:
            action = chance.choice(game.legal())
            move = Move(game.seat, action, len(moves) + 0.25, 5000 - len(moves))
        moves.append(move)
        game.apply(move.action)
    seats = [Participant(name) for name in names[:players]]
    return Replay("civ", seats, setup, moves, out, game.result.to_json())


def reference_games():
    """The conformance games, which cover every action and every ending."""
    path = Path(tests.engine.civ.__file__).with_name("conformance.jsonl.gz")
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
