"""An entry's tallies beside those of its ladder's leaders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hegemon.ladders.models import Ladder
from hegemon.rankings.tallies import Tallies
from hegemon_kit.narration import listed
from hegemon_kit.vocabulary import Vocabulary, vocabulary_of


class ComparedFigure(NamedTuple):
    label: str
    own: float | None
    leaders: float | None
    games: int | None = None
    """What `own` rests on, if not on all its games."""
    symbol: str = ""


class Bars(NamedTuple):
    title: str
    lines: Sequence[ComparedFigure]
    full: float = 1
    """The value that fills a bar."""
    are_points: bool = False
    """Then they have no bars, as they may be of any size and sign."""

    @classmethod
    def to_scale(cls, title: str, lines: Sequence[ComparedFigure]) -> "Bars":
        return cls(
            title, lines, max((max(one.own or 0, one.leaders or 0) for one in lines), default=1)
        )


@dataclass(frozen=True)
class Contrast:
    ladder: Ladder
    own: Tallies
    leaders: Tallies

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.ladder.conditions.rules)

    def by_seat(self) -> Bars:
        lines = [
            self._score(
                f"Seat{'s' * bool(seats[1:])} {listed(list(map(str, seats)))}", f"seat/{side}"
            )
            for side, seats in enumerate(self.ladder.shape.sides)
        ]
        return Bars("Seat", lines, are_points=not self.ladder.by_wins)

    def by_ending(self) -> Bars:
        met = sorted(key.rpartition("/")[0] for key in self.own.under("ending"))
        lines = [
            self._score(self.vocabulary.ending(name).title, f"ending/{name}")
            for name in dict.fromkeys([*self.vocabulary.endings, *met])
        ]
        return Bars(
            "Ending", [line for line in lines if line.games], are_points=not self.ladder.by_wins
        )

    def ways_to_win(self) -> list[Bars]:
        """For each way to win, the share of all games won that way with each means."""
        means = self.vocabulary.wins_with.items()
        ways = [
            Bars.to_scale(words.title, [self._habit(words.habit, *each) for each in means])
            for words in self.vocabulary.endings.values()
            if words.habit
        ]
        return [way._replace(full=max(each.full for each in ways)) for way in ways]

    def effects(self) -> Bars:
        lines = [self._habit("effect", *each) for each in self.vocabulary.effects.items()]
        return Bars.to_scale("Effect", lines)

    def _score(self, label: str, path: str) -> ComparedFigure:
        own, theirs = (each.split(path, self.ladder.by_wins) for each in (self.own, self.leaders))
        return ComparedFigure(label, own.score, theirs.score, own.games)

    def _habit(self, kind: str, name: str, symbol: str) -> ComparedFigure:
        key, label = f"habit/{kind}/{name}", name.replace("_", " ").title()
        return ComparedFigure(label, self.own.a_game(key), self.leaders.a_game(key), symbol=symbol)
