"""Match after match between the same few bots, and their result so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from arena.deals import Deal
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture
from arena.reports.diagnosis import explain
from arena.reports.report import Report
from arena.results import GameResult, MatchResult, Tally
from arena.seating import Dealing, Layout
from arena.series import Played


class Scoreboard:
    def __init__(self, table: Sequence[Contestant], conditions: Conditions) -> None:
        self.table, self.layout = table, Layout(len(table))
        self.games = 0
        self.forfeits: list[Counter[str]] = [Counter() for _ in table]
        """By slot, and then by reason."""
        self.first_forfeits: dict[int, tuple[int, Report]] = {}
        """By slot: the game's number, from 0, and what happened."""
        self.error_in_copies = ""
        self._conditions = conditions
        self._matches: defaultdict[int, list[GameResult]] = defaultdict(list)

    def fixtures(self, seed: int) -> Iterator[Fixture]:
        """Without end."""
        dealing = Dealing.of(self._conditions.rules)
        for match in count():
            for game in self.layout.seatings(self.table, Deal.from_seed(seed, match), dealing):
                yield Fixture(*game, self._conditions)

    def add(self, played: Played) -> MatchResult:
        """Takes the games of `fixtures` in any order. Returns this one's match, as far as it is."""
        number, fixture, record = played
        match, game = divmod(number, self.layout.games)
        self.games += 1
        self.error_in_copies = self.error_in_copies or record.error_in_copies
        self._matches[match].append(GameResult.from_replay(game, record.replay, record.used_chance))
        slots = range(self.layout.slots)
        for seat, fault in record.faults.items():
            slot = self.layout.seated(slots, game)[seat]
            self.forfeits[slot][fault.reason] += 1
            if slot not in self.first_forfeits or number < self.first_forfeits[slot][0]:
                self.first_forfeits[slot] = number, explain(fixture, record, seat)
        return MatchResult(slots, self._matches[match])

    def tally(self, slot: int) -> Tally:
        slots = range(self.layout.slots)
        return Tally(slot, (MatchResult(slots, games) for games in self._matches.values()))
