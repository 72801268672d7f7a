"""How a match went, and how an entry's matches add up. Every table is made from these."""

import hashlib
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from itertools import compress
from typing import NamedTuple, Self

import msgspec

from arena.replays.replay import Replay
from arena.seating import Layout
from hegemon_kit.rules import score
from hegemon_kit.statistics import Repeats, Score, score_interval


class GameResult(NamedTuple):
    """Each outcome is by slot of the match, and not by seat. Challenges store this as a list."""

    ranks: Sequence[int]
    """1 is the best."""
    forfeits: Sequence[bool]
    points: Sequence[float | None] = ()
    """By the game's own count, where it keeps one."""
    fingerprint: str = ""
    """Equal for games in which the same bots made the same moves. Empty if the deal mattered."""

    @classmethod
    def from_seats(
        cls, game: int, seats: Sequence[tuple[int, object, float | None]], fingerprint: str = ""
    ) -> Self:
        """Game number `game` of a match, from each seat's rank, forfeit and points."""
        ranks, forfeits, points = zip(*Layout(len(seats)).by_slot(seats, game), strict=True)
        return cls(ranks, tuple(map(bool, forfeits)), points, fingerprint)

    @classmethod
    def from_replay(cls, game: int, replay: Replay, used_chance: bool) -> Self:
        out = {forfeit.seat for forfeit in replay.forfeits}
        ranks = enumerate(replay.result["ranks"])
        seats = [(rank, seat in out, points_of(replay, seat)) for seat, rank in ranks]
        return cls.from_seats(game, seats, fingerprint(replay, used_chance))


class MatchResult(NamedTuple):
    entries: Sequence[int]
    """By slot. A house bot may fill several."""
    games: Sequence[GameResult]
    id: int = 0
    finished: datetime | None = None

    @property
    def fingerprints(self) -> list[str]:
        return [game.fingerprint for game in self.games]

    def scores(self, slot: int) -> list[float]:
        """In each game, the share of the other slots that it beat."""
        return [score(game.ranks, slot) for game in self.games]

    def half_points(self, entry: int, opponents: Container[int]) -> list[int]:
        """For each time that it met one of these: 2 for a win, 1 for a tie and 0 for a loss."""
        theirs = [slot for slot, each in enumerate(self.entries) if each in opponents]
        rankings = [game.ranks for game in self.games]
        return [
            1 + (ranks[own] < ranks[other]) - (ranks[own] > ranks[other])
            for own, each in enumerate(self.entries)
            if each == entry
            for other in theirs
            for ranks in rankings
        ]

    def forfeits(self, entry: int) -> int:
        """The games in which it forfeited, in any of its slots."""
        return sum(entry in compress(self.entries, game.forfeits) for game in self.games)


class Tally:
    """One entry's running record. Each match is one observation, as its games may share luck."""

    def __init__(self, entry: int, matches: Iterable[MatchResult] = ()) -> None:
        self.entry = entry
        self.games = self.wins = 0
        self.repeats = Repeats()
        self._matches: Counter[tuple[float, int]] = Counter()
        for match in matches:
            self.add(match)

    def add(self, match: MatchResult, rivals: Container[int] | None = None) -> None:
        """With `rivals`, only its results against those count, and each is a score of its own."""
        if rivals is None:
            scores = match.scores(match.entries.index(self.entry))
        else:
            scores = [halves / 2 for halves in match.half_points(self.entry, rivals)]
        if scores:
            self.games += len(match.games)
            self.wins += scores.count(1)
            self.repeats.add(match.fingerprints)
            self._matches[sum(scores), len(scores)] += 1

    @property
    def score(self) -> Score:
        return score_interval(self._matches, self.repeats.evidence_share)


def points_of(replay: Replay, seat: int) -> float | None:
    """A forfeit earns nothing of what a stand-in scored, and never beats a bad game."""
    scores: list[float] = replay.result.get("scores") or []
    if any(forfeit.seat == seat for forfeit in replay.forfeits):
        return min([0, *scores])
    return scores[seat] if scores else None


def fingerprint(replay: Replay, used_chance: bool, bots: Sequence[object] = ()) -> str:
    """`bots` identifies the bot in each seat, where the names in the replay do not."""
    if used_chance:
        return ""
    moves = [(move.seat, move.action) for move in replay.moves]
    forfeits = [(forfeit.seat, forfeit.move) for forfeit in replay.forfeits]
    game = (bots or [player.name for player in replay.players], moves, forfeits)
    digest = hashlib.sha256(msgspec.json.encode(game, order="deterministic"))
    return "g" + digest.hexdigest()[:23]  # the letter stops a spreadsheet from seeing a number
