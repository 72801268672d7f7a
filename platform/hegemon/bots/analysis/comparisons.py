"""An entry's tallies beside those of its ladder's leaders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hegemon.ladders.models import Ladder
from hegemon.ladders.tallies import Tallies

from .vocabulary import VOCABULARIES


class Line(NamedTuple):
    label: str
    own: float | None
    leaders: float | None
    games: int | None = None
    """What `own` rests on, if not on all its games."""
    domain: str = ""


class Bars(NamedTuple):
    title: str
    lines: Sequence[Line]
    full: float = 1
    """The value that fills a bar."""

    @classmethod
    def to_scale(cls, title: str, lines: Sequence[Line]) -> "Bars":
        return cls(title, lines, max(max(each.own or 0, each.leaders or 0) for each in lines))


@dataclass(frozen=True)
class Comparison:
    ladder: Ladder
    own: Tallies
    leaders: Tallies

    def by_seat(self) -> Bars:
        seats = range(self.ladder.players)
        return Bars("Seat", [self._score(f"Seat {seat}", f"seat/{seat}") for seat in seats])

    def by_ending(self) -> Bars:
        endings = VOCABULARIES[self.ladder.game].endings
        lines = [self._score(words.title, f"ending/{name}") for name, words in endings.items()]
        return Bars("Ending", [line for line in lines if line.games])

    def wins_by_domain(self) -> list[Bars]:
        """For each way to win, the share of all games won that way with each domain."""
        vocabulary = VOCABULARIES[self.ladder.game]
        ways = [
            Bars.to_scale(
                words.title,
                [self._habit(words.habit, domain, domain) for domain in vocabulary.domains],
            )
            for words in vocabulary.endings.values()
            if words.habit
        ]
        return [way._replace(full=max(each.full for each in ways)) for way in ways]

    def effects(self) -> Bars:
        effects = VOCABULARIES[self.ladder.game].effects
        lines = [self._habit("effect", name, domain) for name, domain in effects.items()]
        return Bars.to_scale("Effect", lines)

    def _score(self, label: str, path: str) -> Line:
        own = self.own.split(path)
        return Line(label, own.score, self.leaders.split(path).score, own.games)

    def _habit(self, kind: str, name: str, domain: str) -> Line:
        key, label = f"habit/{kind}/{name}", name.replace("_", " ").title()
        return Line(label, self.own.a_game(key), self.leaders.a_game(key), domain=domain)
