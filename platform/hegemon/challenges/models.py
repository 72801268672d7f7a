from itertools import chain, zip_longest
from typing import Literal, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from arena.deals import Deal
from arena.tournaments.draw import deal_of
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Series
from hegemon_kit.statistics.repeats import Repeats
from hegemon_kit.statistics.sequential import Score, SequentialTest, score_interval

State = Literal["running", "finished", "stopped", "failed"]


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
    """One version against another, which fills all the other seats."""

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
    scores = models.JSONField(default=list, help_text="The challenger's, by deal and then by game.")
    fingerprints = models.JSONField(
        default=list, blank=True, help_text="Its games', arranged as the scores are."
    )
    points = models.JSONField(default=list, help_text="Its scores by the game's own count.")
    forfeits = models.PositiveIntegerField(default=0, help_text="The challenger's.")
    opponent_forfeits = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    objects = ChallengeQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.challenger} against {self.opponent}"

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.pk])

    @property
    def games(self) -> int:
        return sum(map(len, self.scores))

    @property
    def repeats(self) -> Repeats:
        return Repeats(chain.from_iterable(self.fingerprints))

    @property
    def score(self) -> Score:
        return score_interval(self.scores, self.repeats.evidence_share)

    @property
    def state(self) -> State:
        if not self.series.over:
            return "running"
        if self.is_decided():
            return "finished"
        return "failed" if self.series.matches.all().failed().exists() else "stopped"

    def deal(self, number: int) -> Deal:
        return deal_of(bytes.fromhex(self.secret), number + 1) if self.secret else Deal.fresh()

    def test(self) -> SequentialTest:
        """The same test as `hegemon compare` makes."""
        test = SequentialTest(self.ladder.players, self.most_deals * self.ladder.players)
        # Challenges from before fingerprints were stored have none.
        for scores, fingerprints in zip_longest(self.scores, self.fingerprints, fillvalue=()):
            test.add(scores, fingerprints)
        return test

    def is_decided(self) -> bool:
        return len(self.scores) >= self.most_deals or (self.is_comparison and self.test().finished)
