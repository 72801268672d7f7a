"""A second game needs only the `Game` interface: the referee and the ratings take it unchanged."""

import pytest

from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from arena.ratings import records
from arena.ratings.fit import Fit
from arena.ratings.totals import LadderTotals
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.results import GameResult, MatchResult
from arena.seating import Layout
from hegemon_kit.game import Game
from hegemon_kit.games import GAMES
from hegemon_kit.rules import IllegalAction, Result, rank
from tests.bots import write_bot


class Draft(Game):
    """Two players take turns at a row of numbered cards. The higher sum wins."""

    name = "draft"
    table_sizes = (2,)

    @classmethod
    def deal(cls, players, shuffle):
        cards = list(range(1, 21))
        shuffle(cards)
        return {"row": cards[:8]}

    def __init__(self, players, setup):
        self.players, self.seat, self.forfeited, self.result = players, 0, frozenset(), None
        self.history, self.row, self.sums = [], sorted(setup["row"]), [0] * players

    def rules(self):
        return {"cards": 8}

    def legal(self):
        return () if self.result else tuple(f"take {card}" for card in self.row)

    def apply(self, action):
        if action not in self.legal():
            raise IllegalAction(action)
        self.sums[self.seat] += self.row.pop(self.legal().index(action))
        self.history.append({"seat": self.seat, "action": action})
        self.seat = 1 - self.seat
        if not self.row:
            self._finish("row")

    def forfeit(self, *seats):
        self.forfeited = self.forfeited.union(seats)
        self.history += [{"seat": seat, "action": "forfeit"} for seat in seats]
        if seats:
            self._finish("forfeit")

    def view(self, seat):
        return {"row": self.row, "sums": self.sums}

    def events(self, seat, since=0):
        return self.history[since:]

    def copy(self):
        twin = Draft(self.players, {"row": self.row})
        twin.seat, twin.forfeited, twin.result = self.seat, self.forfeited, self.result
        twin.history, twin.sums = self.history.copy(), self.sums.copy()
        return twin

    def _finish(self, reason):
        self.result = Result(reason, rank(self.sums, self.forfeited), {"sums": self.sums})


@pytest.fixture
def play(monkeypatch, local_sandbox, tmp_path):
    monkeypatch.setitem(GAMES, Draft.name, Draft)
    choices = {"high": "legal[-1]", "low": "legal[0]", "cheat": "'take 99'"}
    bots = {
        name: contestants.load(
            local_sandbox, write_bot(tmp_path, name, decide=f"say(id=id, action={choice})"), "civ"
        )
        for name, choice in choices.items()
    }

    def play(names, deal=0):
        seats = [bots[name] for name in names]
        return play_game(
            local_sandbox, Fixture(seats, Deal.from_seed(1, deal), Conditions(game=Draft.name))
        )

    return play


def test_the_referee_plays_it_and_its_replay_verifies(play):
    replay = load_replay(dump_replay(play(["high", "low"]).replay))
    replay.verify()
    row = sorted(replay.setup["row"])
    assert replay.game == "draft"
    assert replay.result == {"reason": "row", "ranks": [1, 2], "sums": [sum(row[4:]), sum(row[:4])]}


def test_a_bot_forfeits_it_as_it_would_any_game(play):
    replay = play(["high", "cheat"]).replay
    replay.verify()
    assert replay.forfeits == [(1, 1, "illegal")]
    assert replay.result["ranks"] == [1, 2]


def test_its_results_are_rated(play):
    names = ["low", "high"]

    def game(deal, rotation):
        record = play(Layout(2).seated(names, rotation), deal)
        return GameResult.from_replay(rotation, record.replay, record.used_chance)

    totals = LadderTotals(MatchResult([0, 1], [game(deal, 0), game(deal, 1)]) for deal in range(3))
    entrants = [
        records.Entrant(id=number, bot_id=number, name=name, owner_id=number, anchor=name == "low")
        for number, name in enumerate(names)
    ]
    fit = Fit(entrants, totals.version_rows(), totals.pair_rows())
    assert [line.entrant.name for line in fit.standings()] == ["high", "low"]
    assert fit.ratings[1].elo > fit.ratings[0].elo + 200
