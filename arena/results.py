"""How a match went, and how an entry's matches add up. Every table is made from these.

    layout = Layout.of(shape)
    games = [GameResult.from_replay(number, replay, used_chance, layout), ...]
    tally = Tally(entry, [MatchResult(entries, games), ...], Scoring(shape))
    tally.score  # the share of opponents beaten; it means nothing with one side
    tally.mean   # in the game's own units, with failed games counted as `Scoring` says

The A/B test, for any shape, with NEW in slot 0:

    test = hegemon_kit.sequential.new_test(shape, max_games).run(evidence(matches, Scoring(shape)))

With one side, NEW and OLD each play a match on one deal, and `side_by_side` joins the two.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import compress
from statistics import fmean
from typing import NamedTuple, Self

import msgspec

from arena.replays.replay import Replay
from arena.seating import Layout
from hegemon_kit.rules import score
from hegemon_kit.sides import Shape, rivals
from hegemon_kit.statistics import Repeats, Score, lead, mean_interval, score_interval, shares


class GameResult(NamedTuple):
    """Each outcome is by slot of the match, and not by seat. Challenges store this as a list."""

    ranks: Sequence[int]
    """1 is the best."""
    forfeits: Sequence[bool]
    points: Sequence[float | None] = ()
    """By the game's own count, where it keeps one. After a forfeit, read them by `Scoring`."""
    fingerprint: str = ""
    """Equal for games in which the same bots made the same moves. Empty if the deal mattered."""

    @classmethod
    def from_seats(
        cls,
        game: int,
        seats: Sequence[tuple[int, object, float | None]],
        fingerprint: str = "",
        layout: Layout | None = None,
    ) -> Self:
        """Game number `game` of a match, from each seat's rank, forfeit and points.

        Without a layout, each seat is a side.
        """
        layout = layout or Layout(len(seats))
        sides = []
        for slot in range(layout.slots):
            ranks, forfeits, points = zip(
                *(seats[at] for at in layout.seats(slot, game)), strict=True
            )
            mean = None if None in points else fmean(points) if points[1:] else points[0]
            sides.append((ranks[0], any(forfeits), mean))
        ranks, forfeits, points = zip(*sides, strict=True)
        return cls(ranks, forfeits, points, fingerprint)

    @classmethod
    def from_replay(
        cls, game: int, replay: Replay, used_chance: bool, layout: Layout | None = None
    ) -> Self:
        out = {forfeit.seat for forfeit in replay.forfeits}
        ranks = enumerate(replay.result["ranks"])
        seats = [(rank, seat in out, points_of(replay, seat)) for seat, rank in ranks]
        return cls.from_seats(game, seats, fingerprint(replay, used_chance), layout)

    @property
    def has_points(self) -> bool:
        pairs = zip(self.points, self.forfeits, strict=False)
        return bool(self.points) and all(out or own is not None for own, out in pairs)


class Scoring:
    """What each side scores in a game, when some have failed. `rule` says it in words.

    That can depend on the other games that count, so all the tallies of a table share one.
    """

    def __init__(self, shape: Shape, games: Iterable[GameResult] = ()) -> None:
        self.shape = shape
        self.sign = -1 if shape.lower_is_better else 1
        self.value_sign = 1 if shape.ranked_by == "relative" else self.sign
        """Each is -1 where lower is better: of points, and of `values`."""
        self.lowest, self.highest = math.inf, -math.inf
        for game in games:
            self.see(game)

    def see(self, game: GameResult) -> None:
        self.widen(own for own, out in zip(game.points, game.forfeits, strict=False) if not out)

    def widen(self, scores: Iterable[float | None]) -> None:
        for own in scores:
            if own is not None:
                self.lowest, self.highest = min(self.lowest, own), max(self.highest, own)

    @property
    def failed(self) -> float:
        """The score of a side that forfeits."""
        worst = -self.highest if self.shape.lower_is_better else self.lowest
        if self.shape.worst_score is None:
            return self.sign * min(0, 2 * worst)
        return self.sign * min(self.sign * self.shape.worst_score, worst)

    @property
    def walkover(self) -> float:
        """The score of a side whose rivals have all forfeited."""
        failed = self.sign * self.failed
        best = -self.lowest if self.shape.lower_is_better else self.highest
        if best >= 0 and not self.shape.lower_is_better:
            best = max(best, -failed)  # where one side's loss is the other's gain, it stays so
        return self.sign * (best if best > failed else failed + 1)

    @property
    def rule(self) -> str:
        """A sentence or two, to publish before play."""
        worst = "0, or twice the worst score in any game that counts if that is worse"
        if self.shape.ranked_by == "relative":
            worst = "0"
        elif self.shape.worst_score is not None:
            worst = f"{self.shape.worst_score:,.10g}"
        left = " If all its rivals forfeit, an entry gets the best score."
        return f"A game that an entry forfeits scores {worst}.{left * (len(self.shape.sides) > 1)}"

    def parts(self, game: GameResult, slot: int) -> tuple[float, int, int]:
        """Its score is the first, plus the second times `failed` and the third times `walkover`.

        So totals can be kept before those two are known.
        """
        if game.forfeits[slot]:
            return 0, 1, 0
        if len(self.shape.sides) > 1 and sum(game.forfeits) == len(game.forfeits) - 1:
            return 0, 0, 1
        return game.points[slot] or 0, 0, 0

    def ranked_parts(self, game: GameResult, slot: int) -> tuple[float, int, int]:
        """The same for `values`."""
        if self.shape.ranked_by == "relative":
            return self.values(game)[slot], 0, 0
        return self.parts(game, slot)

    def total(self, parts: Sequence[float]) -> float:
        return parts[0] + parts[1] * self.failed + parts[2] * self.walkover

    def points(self, game: GameResult) -> list[float]:
        """By slot, in the game's own units."""
        return [self.total(self.parts(game, slot)) for slot in range(len(game.forfeits))]

    def values(self, game: GameResult) -> list[float]:
        """By slot, what it is ranked by: its points, or else its share of the best slot's."""
        if self.shape.ranked_by != "relative":
            return self.points(game)
        played = [None if out else own for own, out in zip(game.points, game.forfeits, strict=True)]
        return shares(played, self.shape.lower_is_better)


class MatchResult(NamedTuple):
    entries: Sequence[int]
    """By slot. A house bot may fill several."""
    games: Sequence[GameResult]
    id: int = 0
    finished: datetime | None = None
    case: int | None = None
    """The number of its deal, on a ladder where several matches play one."""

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

    def __init__(
        self, entry: int, matches: Iterable[MatchResult] = (), scoring: Scoring | None = None
    ) -> None:
        self.entry = entry
        self.scoring = scoring or Scoring(rivals(2))
        self.games = self.wins = 0
        self.repeats = Repeats()
        self._matches: Counter[tuple[float, int]] = Counter()
        self._parts: Counter[tuple[tuple[float, ...], int]] = Counter()
        for match in matches:
            self.add(match)

    def add(self, match: MatchResult, rivals: Container[int] | None = None) -> None:
        """With `rivals`, only its results against those count, and each is a score of its own."""
        slot = match.entries.index(self.entry)
        if len(self.scoring.shape.sides) == 1:
            scores = []
        elif rivals is not None and not any(entry in rivals for entry in match.entries):
            return
        elif rivals is None:
            scores = match.scores(slot)
        else:
            scores = [halves / 2 for halves in match.half_points(self.entry, rivals)]
        self.games += len(match.games)
        self.repeats.add(match.fingerprints)
        if scores:
            self.wins += scores.count(1)
            self._matches[sum(scores), len(scores)] += 1
        if games := [game for game in match.games if game.has_points]:
            for game in games:
                self.scoring.see(game)
            parts = zip(*(self.scoring.parts(game, slot) for game in games), strict=True)
            self._parts[tuple(map(math.fsum, parts)), len(games)] += 1

    @property
    def score(self) -> Score:
        """The share of opponents beaten."""
        return score_interval(self._matches, self.repeats.evidence_share)

    @property
    def mean(self) -> Score | None:
        """The mean of its points, even in a relative game. After one match, the ends are infinite.

        None if the game keeps no score, or if nothing says yet how bad a failure is.
        """
        scoring, totals = self.scoring, Counter[tuple[float, int]]()
        is_unknown = scoring.lowest == math.inf and scoring.shape.worst_score is None
        if not self._parts or (is_unknown and scoring.shape.lower_is_better):
            return None
        for (parts, games), times in self._parts.items():
            totals[scoring.total(parts), games] += times
        return mean_interval(totals, self.repeats.evidence_share)


def side_by_side(games: Sequence[GameResult]) -> MatchResult:
    """Solo or cooperative games on one deal, as one match. Its entries are 0, 1 and so on."""
    forfeits, points = [game.forfeits[0] for game in games], [game.points[0] for game in games]
    return MatchResult(range(len(games)), [GameResult([1] * len(games), forfeits, points)])


def evidence(
    matches: Iterable[MatchResult], scoring: Scoring
) -> Iterator[tuple[list[float], list[str]]]:
    """What the A/B test takes of each match."""
    for match in matches:
        if scoring.shape.ranked_by == "wins":
            yield match.scores(0), match.fingerprints
            continue
        for game in match.games:
            scoring.see(game)
        yield [lead(scoring.values(game), 0) for game in match.games], match.fingerprints


def mean_lead(matches: Iterable[MatchResult], scoring: Scoring) -> Score:
    """Slot 0's lead by score, over a number of matches that was fixed beforehand."""
    totals, repeats = Counter[tuple[float, int]](), Repeats()
    for leads, fingerprints in evidence(matches, scoring):
        totals[math.fsum(leads), len(leads)] += 1
        repeats.add(fingerprints)
    return mean_interval(totals, repeats.evidence_share)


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
    encode = msgspec.json.Encoder(order="deterministic").encode
    digest = hashlib.sha256(b"[%s,[" % encode(bots or [player.name for player in replay.players]))
    for number, move in enumerate(replay.moves):  # one by one, as a big game's would fill memory
        digest.update(b"," * bool(number) + encode((move.seat, move.action)))
    digest.update(str(replay.setup.get("position", "")).encode())
    digest.update(b"],%s]" % encode([(out.seat, out.move) for out in replay.forfeits]))
    return "g" + digest.hexdigest()[:23]  # the letter stops a spreadsheet from seeing a number
