"""Games between engines."""

import pytest

from arena import contestants
from arena.deals import Deal, Openings
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.reports.diagnosis import explain
from hegemon_kit.playthrough import Clock

pytest.importorskip("pyspiel")

GAMES = {"uci": "openspiel:chess", "gtp": "openspiel:go"}
PATIENT = Clock(20_000, 0)


def load_engine(sandbox, folder, protocol, files, settings=""):
    folder.mkdir()
    (folder / "hegemon.toml").write_text(f'protocol = "{protocol}"\n{settings}')
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return contestants.load(sandbox, folder, game=GAMES[protocol])


class Played:
    def __init__(self, sandbox, seats, protocol, clock=PATIENT, seed=0, openings=None, **options):
        conditions = Conditions(
            GAMES[protocol], clock, options=options, openings=openings or Openings()
        )
        self.fixture = Fixture(seats, Deal.from_seed(seed, 0), conditions)
        self.record = play_game(sandbox, self.fixture)
        self.replay = self.record.replay
        self.replay.verify()
        self.names = self.replay.record["names"]

    def report(self, seat):
        return explain(self.fixture, self.record, seat)

    def log(self, seat):
        return "".join(text for _, text in self.record.logs[seat])
