"""Match after match between the same few bots, and their result so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from arena.deals import Deal
from arena.models.accounts import Usage, add_game
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture
from arena.reports.diagnosis import explain
from arena.reports.report import Report
from arena.results import GameResult, MatchResult, Scoring, Tally, side_by_side
from arena.seating import Dealing, Layout
from arena.series import Played
from hegemon_kit.sides import Shape


class Scoreboard:
    """`table` has a bot for each side. With one side, its bots play each deal one after another."""

    def __init__(self, table: Sequence[Contestant], conditions: Conditions, shape: Shape) -> None:
        self.table, self.shape, self.layout = table, shape, Layout.of(shape)
        self.scoring = Scoring(shape)
        self.games = 0
        self.forfeits: list[Counter[str]] = [Counter() for _ in table]
        """By slot, and then by reason."""
        self.first_forfeits: dict[int, tuple[int, Report]] = {}
        """By slot: the game's number, from 0, and what happened."""
        self.error_in_copies = ""
        self.usage: dict[int, Usage] = {}
        """By slot, of those that have a model."""
        self._conditions = conditions
        self._matches: defaultdict[int, dict[int, GameResult]] = defaultdict(dict)

    def fixtures(self, seed: int) -> Iterator[Fixture]:
        """Without end."""
        dealing = Dealing.of(self._conditions.rules)
        for number in count():
            match, turn = divmod(number, len(self.table))
            slots, game = self._seating(turn)
            deal = dealing.deal(Deal.from_seed(seed, match), game)
            yield Fixture([self.table[slot] for slot in slots], deal, self._conditions)

    def add(self, played: Played) -> MatchResult | None:
        """Takes the games of `fixtures` in any order. Returns this one's match, if it is whole."""
        number, fixture, record = played
        match, turn = divmod(number, len(self.table))
        slots, game = self._seating(turn)
        self.games += 1
        self.error_in_copies = self.error_in_copies or record.error_in_copies
        games = self._matches[match]
        games[turn] = GameResult.from_replay(game, record.replay, record.used_chance, self.layout)
        self.scoring.see(games[turn])
        add_game(self.usage, slots, record.usage)
        for slot, seat in {slots[seat]: seat for seat in reversed(record.faults)}.items():
            self.forfeits[slot][record.faults[seat].reason] += 1
            if slot not in self.first_forfeits or number < self.first_forfeits[slot][0]:
                self.first_forfeits[slot] = number, explain(fixture, record, seat)
        if len(games) < len(self.table):
            return None
        whole = [games[turn] for turn in range(len(games))]
        return (
            MatchResult(range(len(games)), whole) if self.layout.slots > 1 else side_by_side(whole)
        )

    def tally(self, slot: int) -> Tally:
        tally = Tally(slot, (), self.scoring)
        for games in self._matches.values():
            if self.layout.slots > 1:
                tally.add(MatchResult(range(len(self.table)), list(games.values())))
            elif slot in games:
                tally.add(MatchResult([slot], [games[slot]]))
        return tally

    def usage_by_name(self) -> list[tuple[str, Usage]]:
        return [(self.table[slot].name, own) for slot, own in sorted(self.usage.items())]

    def _seating(self, turn: int) -> tuple[list[int], int]:
        """The slot in each seat, and the game's number in the layout."""
        if self.layout.slots == 1:
            return self.layout.seated([turn], 0), 0
        return self.layout.seated(range(len(self.table)), turn), turn
