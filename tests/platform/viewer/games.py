"""Replays for the viewer's tests, played by the engine alone."""

import gzip
import json
import random
from base64 import b64decode
from functools import reduce
from itertools import chain
from operator import or_
from pathlib import Path

import tests.engine.civ
from arena.replays.format import Participant
from arena.replays.replay import Replay
from engine.civ.game import Civ
from hegemon.web.viewer.data import viewer_data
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


def drawn(replay, track="story", **options):
    """A track as the page's script reads it: the story, or a value for each frame."""
    data = viewer_data(replay, **options)
    parts = [
        json.loads(gzip.decompress(b64decode(data["contents"][place])))
        for name, place in data["parts"].items()
        if name.startswith(f"{track}/")
    ]
    if isinstance(parts[0], dict):
        return reduce(or_, parts)
    return [scene for film in parts for scene in unrolled(film)]


def unrolled(film):
    pieces = []
    for scene in film:
        [edits] = scene.values()
        runs = ([edit] if type(edit) is str else pieces[edit[0] : sum(edit)] for edit in edits)
        pieces = list(chain(*runs))
        yield "".join(pieces)
