from functools import cached_property
from typing import Literal, Self

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from arena.deals import Deal
from arena.results import GameResult, MatchResult, Scoring, Tally, evidence, mean_lead
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.ladders.scales import Scale
from hegemon.matches.models import Series
from hegemon_kit.sequential import ScoreTest, SequentialTest, new_test
from hegemon_kit.statistics import Score

ChallengeState = Literal["running", "finished", "stopped", "failed"]


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def involving(self, bot: Bot) -> Self:
        """Those that owners asked for, and not a contest's measurements."""
        own = bot.versions.values("pk")
        return self.filter(Q(challenger__in=own) | Q(opponent__in=own), requested=True)

    def with_sides(self) -> Self:
        return self.select_related(
            "series", "ladder", "challenger__bot__owner", "opponent__bot__owner"
        )


class Challenge(models.Model):
    """One version against another, which fills all the other sides.

    In a game with one side, each of the two plays every deal in a match of its own.
    """

    series = models.OneToOneField(Series, models.PROTECT)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+")
    challenger = models.ForeignKey(Version, models.PROTECT, related_name="challenges")
    opponent = models.ForeignKey(Version, models.PROTECT, related_name="+")
    is_comparison = models.BooleanField(
        default=False, help_text="It stops as soon as the answer is clear."
    )
    requested = models.BooleanField(default=True, help_text="By an owner, and not by a contest.")
    secret = models.CharField(
        max_length=64, blank=True, editable=False, help_text="Of its deals; if empty, fresh ones."
    )
    most_deals = models.PositiveIntegerField()
    results = models.JSONField(default=list, help_text="Each counted deal's `GameResult`s.")
    created = models.DateTimeField(default=timezone.now)

    objects = ChallengeQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.challenger} against {self.opponent}"

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.pk])

    @property
    def matches(self) -> list[MatchResult]:
        """The challenger is entry 0, and its opponent is entry 1."""
        matches = msgspec.convert(self.results, list[list[GameResult]])
        return [MatchResult([0] + [1] * (len(games[0].ranks) - 1), games) for games in matches]

    @cached_property
    def tally(self) -> Tally:
        return Tally(0, self.matches, self._scoring())

    @cached_property
    def opponent_tally(self) -> Tally:
        return Tally(1, self.matches, self._scoring())

    @cached_property
    def lead(self) -> Score | None:
        """The challenger's, in a game that is ranked by score."""
        if self.series.by_wins or not self.results:
            return None
        return mean_lead(self.matches, self._scoring())

    @property
    def stronger(self) -> Version | None:
        """Whichever is clearly ahead."""
        if lead := self.lead:
            low, high = sorted(end * self._scoring().value_sign for end in lead[1:])
        else:
            low, high = (end - 0.5 for end in self.tally.score[1:])
        return self.challenger if low > 0 else self.opponent if high < 0 else None

    @property
    def scale(self) -> Scale:
        return Scale(self.series.shape.ranked_by)

    @property
    def matches_a_deal(self) -> int:
        return 1 if self.series.has_rivals else 2

    @property
    def counted_matches(self) -> int:
        return len(self.results) * self.matches_a_deal

    @property
    def games(self) -> int:
        return self.counted_matches * self.series.layout.games

    def _scoring(self) -> Scoring:
        return Scoring(self.series.shape, (game for match in self.matches for game in match.games))

    @property
    def forfeits(self) -> int:
        return sum(match.forfeits(0) for match in self.matches)

    @property
    def opponent_forfeits(self) -> int:
        return sum(match.forfeits(1) for match in self.matches)

    @property
    def state(self) -> ChallengeState:
        if not self.series.over:
            return "running"
        if self.is_decided():
            return "finished"
        return "failed" if self.series.matches.all().failed().exists() else "stopped"

    def deal(self, number: int) -> Deal:
        return (
            Deal.numbered(bytes.fromhex(self.secret), number + 1) if self.secret else Deal.fresh()
        )

    def test(self) -> SequentialTest | ScoreTest:
        """The same test as `hegemon compare` makes."""
        shape, games = self.series.shape, self.matches_a_deal * self.series.layout.games
        return new_test(shape, self.most_deals * games).run(evidence(self.matches, Scoring(shape)))

    def is_decided(self) -> bool:
        return len(self.results) >= self.most_deals or (self.is_comparison and self.test().finished)
