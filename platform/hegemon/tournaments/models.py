from functools import cached_property
from typing import Self

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.tournaments.cross_table import Meeting
from arena.tournaments.draw import commitment
from arena.tournaments.plan import Disqualification, Format, Plan
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.games.models import GameVersion
from hegemon.jobs.models import Job, JobQuerySet, Status
from hegemon.ladders.models import Ladder
from hegemon.matches.models import MatchQuerySet, Series
from hegemon_kit.statistics import in_figures

FORMAT_NAMES = {
    Format.ROUND_ROBIN: "Round robin",
    Format.SWISS: "Swiss",
    Format.KNOCKOUT: "Knockout",
}
ROW_FIELDS = ("meetings_json", "means_json")
"""A place's row of the cross-table, which is too large to load without need."""


class Stage(models.TextChoices):
    ANNOUNCED = "announced"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def under_way(self) -> Self:
        return self.filter(stage__in=[Stage.RUNNING, Stage.PAUSED])

    def unfinished(self) -> Self:
        return self.exclude(stage__in=[Stage.FINISHED, Stage.CANCELLED])


class Tournament(models.Model):
    """Its plan, secret, disqualifications and matches are the record. A review derives the rest."""

    name = models.CharField(max_length=100)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="tournaments")
    series = models.OneToOneField(Series, models.PROTECT)
    is_final = models.BooleanField(default=False, help_text="Over a contest's frozen entries.")
    awaits_adoption = models.BooleanField(
        default=False, help_text="A final after the conclusion gives no grade until it is adopted."
    )
    stage = models.CharField(max_length=9, choices=Stage, default=Stage.ANNOUNCED, db_index=True)
    plan_json = models.JSONField(help_text="An entry's id is its version's; a filler's, negated.")
    secret_hex = models.CharField(max_length=64, editable=False)
    disqualifications_json = models.JSONField(default=list, blank=True)
    paces = models.JSONField(default=dict, help_text="Each version's expected seconds in a game.")

    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True, blank=True)
    resumed = models.DateTimeField(null=True, blank=True, help_text="Or started.")
    finished = models.DateTimeField(null=True, blank=True)

    played = models.PositiveIntegerField(default=0, help_text="Matches.")
    expected = models.PositiveIntegerField(default=0, help_text="Matches, the played included.")
    round = models.PositiveIntegerField(default=0, help_text="The last that is drawn.")
    rounds = models.PositiveIntegerField(default=0)
    bracket = models.JSONField(default=list, blank=True)

    revision = models.PositiveIntegerField(default=0, help_text="Counts reviews and rulings.")
    reviewed = models.PositiveIntegerField(null=True, help_text="The matches that the table knows.")
    review_after = models.DateTimeField(default=timezone.now)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_json(self.plan_json)

    @property
    def game_version(self) -> GameVersion:
        return self.series.game_version

    @property
    def format_name(self) -> str:
        has_rivals = self.plan.layout.slots > 1
        return FORMAT_NAMES[self.plan.format] if has_rivals else "The same cases for all"

    def figure(self, score: float | None) -> str:
        """One of its scores, which is a share unless the game's own units count."""
        if score is None:
            return ""
        return in_figures(score) if self.plan.ranked_by == "score" else f"{score:.1%}"

    @property
    def secret(self) -> bytes:
        return bytes.fromhex(self.secret_hex)

    @property
    def commitment(self) -> str:
        return commitment(self.secret)

    @property
    def disqualifications(self) -> list[Disqualification]:
        return msgspec.convert(self.disqualifications_json, list[Disqualification])

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.FINISHED, Stage.CANCELLED)

    @property
    def archive_name(self) -> str:
        return f"tournament-{self.pk}.zip"

    @property
    def matches(self) -> MatchQuerySet:
        return self.series.matches.all()

    def stuck_matches(self) -> MatchQuerySet:
        """Those that nothing but an organiser will put back in the queue."""
        return self.matches.filter(status__in=[Status.FAILED, Status.CANCELLED])

    def lock(self) -> "Tournament":
        """This tournament as it is now. Take it after its contest's lock, never before."""
        return Tournament.objects.select_for_update(no_key=True).get(pk=self.pk)

    def record(self, who: User | None, verb: str, detail: str = "") -> None:
        if contest := self.ladder.contest:
            contest.record(who, f"{verb} the tournament {self}{detail}")


class Pairing(models.Model):
    """A match that is drawn, but not yet in the queue.

    The queue goes by id, so a match that was made long before its turn would pass all others.
    """

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="pairings", db_index=False
    )
    number = models.PositiveIntegerField()
    table = models.JSONField(help_text="The plan's ids, as seated in the first game.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_pairing")]

    def __str__(self) -> str:
        return f"match {self.number} of {self.tournament}"


class Place(models.Model):
    """An entry, and its line of the table as of the last review."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="places", db_index=False
    )
    version = models.ForeignKey(Version, models.PROTECT, related_name="places")
    position = models.PositiveIntegerField(default=0, help_text="Orders those of one rank, too.")
    rank = models.PositiveIntegerField(null=True)
    score = models.FloatField(null=True)
    mean = models.FloatField(null=True, help_text="Of the game's own scores, if it keeps any.")
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    close_in_words = models.CharField(max_length=20, blank=True)
    tie_break = models.CharField(max_length=20, blank=True)
    games = models.PositiveIntegerField(default=0)
    forfeits = models.PositiveIntegerField(default=0)
    disqualified = models.TextField(blank=True, help_text="The reason.")
    byes = models.JSONField(default=list, blank=True, help_text="The rounds that it sat out.")
    meetings_json = models.JSONField(default=dict, blank=True)
    means_json = models.JSONField(
        null=True, help_text="Where scores count: its mean against each entry, or together with it."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "version"], name="one_place")]

    def __str__(self) -> str:
        return str(self.version)

    def get_absolute_url(self) -> str:
        return reverse("tournament-entry", args=[self.tournament_id, self.version_id])

    @cached_property
    def meetings(self) -> dict[int, Meeting]:
        """By the opponent's id in the plan."""
        return msgspec.convert(self.meetings_json, dict[int, Meeting], str_keys=True)

    @cached_property
    def scores_by_entry(self) -> dict[int, float]:
        """Its row of the cross-table."""
        if self.means_json is None:
            return {other: meeting.share for other, meeting in self.meetings.items()}
        return {int(other): mean for other, mean in self.means_json.items()}


class ArchiveQuerySet(JobQuerySet["Archive"]):
    pass


class Archive(Job):
    """Pack a finished tournament into one zip. A later ruling replaces the row."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, related_name="archive")
    file = models.FileField(blank=True)
    size = models.BigIntegerField(default=0)

    objects = ArchiveQuerySet.as_manager()

    def __str__(self) -> str:
        return f"archive of {self.tournament}"
