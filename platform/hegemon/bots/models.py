from typing import IO, Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.models.catalog import LONGEST_LISTED_NAME
from arena.reports.report import Report
from hegemon.accounts.models import Team, User
from hegemon.games.models import GameVersion, HostedGame
from hegemon.jobs.models import Job, JobQuerySet, Trust
from hegemon.lib.storage import open_zip
from hegemon_kit.games import DEFAULT_GAME

from .languages import REMOTE, language_of

NAME_LENGTH = 60
_SECONDS_OF_A_HOUSE_BOT = 0.1


class BotQuerySet(models.QuerySet["Bot"]):
    def house_of(self, game_version: GameVersion) -> Self:
        return self.filter(owner=None, game=game_version.game_id, season=game_version.season)


class Bot(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    game = models.ForeignKey(HostedGame, models.PROTECT, default=DEFAULT_GAME, related_name="bots")
    season = models.PositiveIntegerField(
        default=1, editable=False, help_text="A house bot plays only the rules of its own season."
    )
    owner = models.ForeignKey(
        Team,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="bots",
        help_text="Empty for a house bot.",
    )
    current = models.OneToOneField(
        "Version",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The version that plays.",
    )
    is_remote = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="It runs on its author's machine.",
    )
    withdrawn = models.BooleanField(default=False)
    source_is_public = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    objects = BotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "name", "game", "is_remote"], name="one_name_for_each_owner"
            ),
            models.UniqueConstraint(
                fields=["name", "game", "season"],
                condition=models.Q(owner=None),
                name="one_name_in_the_house",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.pk])

    @property
    def is_house(self) -> bool:
        return self.owner_id is None

    @property
    def owner_name(self) -> str:
        return self.owner.name if self.owner else "house"

    @property
    def full_name(self) -> str:
        """For wherever several owners' bots are named together."""
        return self.name if self.is_house else f"{self.name} ({self.owner_name})"

    @property
    def contest(self) -> Any:
        """Its `Contest`, or None. That app is above this one, so the type cannot be named."""
        registration = getattr(self.owner, "registration", None)
        return registration.contest if registration else None

    def lock(self) -> "Bot":
        """This bot as it is now. Nobody else can change it until the transaction ends."""
        return Bot.objects.select_for_update(no_key=True).get(pk=self.pk)


class Version(models.Model):
    """One upload. Its source never changes, though an old one's may be deleted."""

    class Verdict(models.TextChoices):
        CHECKING = "checking"
        PASSED = "passed"
        FAILED = "failed"

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.FileField(blank=True, help_text="A zip of the cleaned bundle.")
    digest = models.CharField(max_length=64)
    runtime = models.CharField(max_length=20)
    model = models.CharField(
        max_length=LONGEST_LISTED_NAME, db_default="", default="", help_text="That it may ask."
    )
    notes = models.JSONField(default=list, blank=True, help_text="What unpacking tidied.")
    packages = models.JSONField(
        default=list,
        null=True,
        blank=True,
        editable=False,
        help_text="NAME==VERSION of its Python packages. Null until its first build chooses them.",
    )
    trust = models.SmallIntegerField(choices=Trust, default=Trust.ANYONE)
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    uploaded = models.DateTimeField(default=timezone.now)
    commit = models.CharField(max_length=70, db_default="", default="", blank=True)
    note = models.TextField(db_default="", default="", blank=True, help_text="Its author's.")

    status = models.CharField(max_length=8, choices=Verdict, default=Verdict.CHECKING)
    passed_sizes = models.JSONField(default=list, blank=True)
    failure = models.JSONField(null=True, blank=True, help_text="The latest check's report.")
    seconds_in_check = models.FloatField(
        null=True, editable=False, help_text="Its own time in the longest game of its check."
    )
    usage_in_check = models.JSONField(null=True, editable=False, help_text="Its model's `Usage`.")
    waits_until = models.DateTimeField(null=True, editable=False, help_text="It is not paired.")
    waits_for = models.TextField(db_default="", default="", editable=False)

    # What passing does. A choice that the owner makes during the check is newer, and clears these.
    becomes_current = models.BooleanField(db_default=True, default=True, editable=False)
    ends_withdrawal = models.BooleanField(db_default=True, default=True, editable=False)

    is_on_trial = models.BooleanField(
        db_default=False,
        default=False,
        editable=False,
        help_text="If it forfeits, an earlier one may take its place.",
    )
    set_aside = models.TextField(
        db_default="",
        default="",
        editable=False,
        help_text="Why the site went back to an earlier version.",
    )
    held_until = models.DateTimeField(
        null=True, editable=False, help_text="A contest keeps it after its owner's account is gone."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "number"], name="one_number_a_bot")]

    def __str__(self) -> str:
        return self.bot.name if self.bot.is_house else f"{self.bot.name} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.bot_id, self.number])

    @property
    def full_name(self) -> str:
        return str(self) if self.bot.is_house else f"{self} ({self.bot.owner_name})"

    @property
    def is_remote(self) -> bool:
        return self.runtime == REMOTE

    @property
    def language(self) -> str:
        return language_of(self.runtime)

    @property
    def report(self) -> Report | None:
        return Report(**self.failure) if self.failure else None

    @property
    def is_playable(self) -> bool:
        return self.status == self.Verdict.PASSED and bool(self.source)

    @property
    def is_waiting(self) -> bool:
        """For its model: at a cap, or after the provider's fault."""
        return self.waits_until is not None and timezone.now() < self.waits_until

    @property
    def expected_seconds(self) -> float | None:
        """Its own time in a game, until it has played some. House bots get no check."""
        return _SECONDS_OF_A_HOUSE_BOT if self.trust == Trust.HOUSE else self.seconds_in_check

    def open_source(self) -> IO[bytes]:
        """The zip, once it is known to be whole. Raises UnreadableFile."""
        return open_zip(self.source.name, f"The source of {self}")

    def previous(self) -> "Version | None":
        """The latest earlier version that can still play."""
        earlier = self.bot.versions.filter(number__lt=self.number, status=self.Verdict.PASSED)
        return earlier.exclude(source="").order_by("number").last()


class CheckQuerySet(JobQuerySet["Check"]):
    pass


class Check(Job):
    """Build a version and try it at the table sizes that it has not yet passed."""

    # Someone is waiting for it, and nothing takes its place, so it outlasts a longer outage.
    MAX_FAILED_ATTEMPTS = 20

    version = models.ForeignKey(Version, models.CASCADE, related_name="checks")
    playing_at = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The table size being tried. Empty until it is built."
    )

    objects = CheckQuerySet.as_manager()

    def __str__(self) -> str:
        return f"check of {self.version}"

    def reach(self, players: int | None) -> None:
        """Tell the page that follows this check how far it has come."""
        self._this_attempt().update(playing_at=players)
