import secrets
from collections.abc import Collection, Sequence
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple, Self

from django.db import models
from django.urls import reverse

from arena.deals import Deal
from arena.players.player import Conditions
from arena.reports.report import Report
from arena.seating import Dealing
from hegemon.bots.models import Bot, Version
from hegemon.games.models import GameVersion
from hegemon.jobs.models import Job, JobQuerySet, Status, Trust
from hegemon.ladders.models import Ladder, Shaped, Terms
from hegemon_kit.sides import Shape

OUTCOME_KEY = ("version", "opponent", "ladder", "is_rated", "ending", "lost", "forfeited")


class Series(Terms):
    """Unrated matches that belong together, such as a challenge's or a tournament's.

    It keeps the terms that its ladder had when it began.
    """

    versions = models.ManyToManyField(
        Version, related_name="series", help_text="Their source is kept until it is over."
    )
    over = models.BooleanField(default=False, db_index=True)
    concealed = models.BooleanField(default=False, help_text="Others will play the same deals.")
    game_version = models.ForeignKey(GameVersion, models.PROTECT, related_name="+", db_index=False)
    dealing = models.CharField(max_length=10, default=Dealing.PAIRED.value)

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return f"series {self.pk}"

    @classmethod
    def begin(cls, ladder: Ladder, dealing: Dealing | None = None, **fields: Any) -> "Series":
        fields |= {field.name: getattr(ladder, field.name) for field in Terms._meta.fields}
        dealing = dealing or Dealing.of(ladder.game_version.rules)
        return cls.objects.create(game_version=ladder.game_version, dealing=dealing, **fields)

    def end(self) -> None:
        self.over = True
        self.save(update_fields=["over"])
        self.matches.exclude(status=Status.FAILED).cancel()  # a failure stays in sight


def new_batch() -> int:
    return secrets.randbits(62)


class MatchQuerySet(JobQuerySet["Match"]):
    def due(self, least_trust: int = Trust.ANYONE, since: datetime | None = None) -> Self:
        return super().due(least_trust, since).order_by("priority", "turn", "id")

    def _in(self, lanes: Collection[str]) -> models.Q:
        return models.Q(lane__in=lanes)

    def rated(self) -> Self:
        return self.filter(is_rated=True)

    def uncounted(self) -> Self:
        return self.filter(uncounted=True)

    def seating(self, version_id: int) -> "MatchQuerySet":
        """For the queue, which is short. Finished games are found through their seats."""
        chosen = [pk for pk, slots in self.values_list("pk", "slots") if version_id in slots]
        return Match.objects.filter(pk__in=chosen)


class Match(Job, Shaped):
    """A game for each of the seatings of `arena.seating`.

    Its games are stored together when the last is over, so nothing can show the deal too soon.
    """

    ladder = models.ForeignKey(
        Ladder,
        models.PROTECT,
        related_name="matches",
        db_index=False,
        help_text="Sets the clock and the limits, and who may watch.",
    )
    game_version = models.ForeignKey(GameVersion, models.PROTECT, related_name="+", db_index=False)
    slots = models.JSONField(help_text="Version ids, by side in the first game.")
    names = models.JSONField(default=list, blank=True, help_text="If not the versions' own.")
    secret = models.CharField(max_length=64, editable=False)
    case = models.BigIntegerField(
        null=True, blank=True, help_text="Its deal, if others may play it."
    )
    batch = models.BigIntegerField(help_text="Shared by matches that one worker should play.")
    lane = models.CharField(max_length=40, blank=True, help_text="Whose share it uses.")
    weight = models.FloatField(default=1, db_default=1, help_text="Of its lane.")
    seconds = models.FloatField(default=0, help_text="How long it was expected to take.")
    turn = models.FloatField(default=0, help_text="Its place in the queue.")
    next_turn = models.FloatField(default=0, help_text="The earliest for its lane's next match.")

    series = models.ForeignKey(
        Series, models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    number = models.PositiveIntegerField(null=True, blank=True, help_text="Within its series.")

    is_rated = models.BooleanField(default=True)
    uncounted = models.BooleanField(default=False, help_text="Not yet in the ladder's totals.")
    revision = models.BigIntegerField(null=True, blank=True, help_text="That counted it.")
    failed_after = models.JSONField(
        null=True, blank=True, help_text="Version ids: whose answers the game failed on."
    )

    objects = MatchQuerySet.as_manager()

    class Meta(Job.Meta):
        verbose_name_plural = "matches"
        constraints = [models.UniqueConstraint(fields=["series", "number"], name="one_number")]
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["ladder", "status"], name="matches_by_status"),
            models.Index(fields=["lane", "id"], name="matches_by_lane"),
            models.Index(fields=["series", "status", "number"], name="matches_by_series"),
            models.Index(fields=["ladder", "revision", "id"], name="matches_by_revision"),
            models.Index(
                fields=["ladder", "case"],
                condition=models.Q(case__isnull=False),
                name="matches_by_case",
            ),
            models.Index(
                fields=["ladder", "id"], condition=models.Q(uncounted=True), name="uncounted"
            ),
        ]

    def __init__(self, *arguments: Any, **fields: Any) -> None:
        if "ladder" in fields and "game_version" not in fields:
            fields.setdefault("game_version_id", fields["ladder"].game_version_id)
        super().__init__(*arguments, **fields)

    def __str__(self) -> str:
        return f"match {self.pk}"

    @classmethod
    def between(
        cls,
        ladder: Ladder,
        versions: Sequence[Version],
        deal: Deal | None = None,
        series: Series | None = None,
        **fields: Any,
    ) -> Self:
        return cls(
            ladder=ladder,
            game_version_id=(series or ladder).game_version_id,
            stored_shape=(series or ladder).stored_shape,
            slots=[version.pk for version in versions],
            trust=min(version.trust for version in versions),
            secret=(deal or Deal.fresh()).secret.hex(),
            series=series,
            is_rated=series is None,
            **fields,
        )

    @property
    def terms(self) -> Terms:
        return self.series or self.ladder

    @property
    def conditions(self) -> Conditions:
        return self.terms.conditions_for(self.game_version.source)

    @property
    def share(self) -> tuple[str, float]:
        return self.lane, self.weight

    def _table_size(self) -> int:
        return len(self.slots)

    @property
    def dealing(self) -> Dealing:
        """For playing it."""
        if self.ladder.is_remote:
            return Dealing.FRESH
        return Dealing(self.series.dealing) if self.series else Dealing.of(self.game_version.rules)

    @property
    def deal(self) -> Deal:
        return Deal(bytes.fromhex(self.secret))


class KeptGame(models.Model):
    """A finished game that waits for the rest of its match. No page shows it."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="kept_games", db_index=False)
    rotation = models.PositiveSmallIntegerField()
    rows = models.TextField(help_text="The game and its seats, as JSON.")
    files = models.BinaryField(help_text="Its replay and its logs, as MessagePack.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "rotation"], name="one_kept_game")]

    def __str__(self) -> str:
        return f"game {self.rotation} of match {self.match_id}"


class Game(models.Model):
    match = models.ForeignKey(Match, models.PROTECT, related_name="games", db_index=False)
    rotation = models.PositiveSmallIntegerField()
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="games", db_index=False)
    finished = models.DateTimeField()
    ending = models.CharField(max_length=20)
    moves = models.PositiveIntegerField()
    replay = models.FileField(help_text="Gzipped.")
    concealed = models.BooleanField(default=False, help_text="As its series is.")
    fingerprint = models.CharField(
        max_length=24,
        blank=True,
        default="",
        help_text="Shared by games that repeat each other. Empty if the deal mattered.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "rotation"], name="one_rotation")]
        indexes = [
            models.Index(fields=["ladder", "id"], name="games_by_ladder"),
            models.Index(fields=["ladder", "finished", "id"], name="games_by_time"),
            models.Index(
                fields=["ladder", "fingerprint"],
                condition=models.Q(fingerprint__gt=""),
                name="games_by_fingerprint",
            ),
        ]

    def __str__(self) -> str:
        return f"game {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])


class Seat(models.Model):
    """One bot's part in one game."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="seats", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="seats", db_index=False)
    repeat = models.BooleanField(
        default=False, help_text="The same bot has another seat here, which stands for both."
    )
    rank = models.PositiveSmallIntegerField()
    score = models.FloatField(help_text="The share of the other sides that it beat, or 0 if none.")
    points = models.FloatField(null=True, help_text="The game's own score, if it keeps one.")
    moves = models.PositiveIntegerField()
    ms = models.FloatField(help_text="The time that it took, that of a forfeit included.")
    habits = models.JSONField(default=dict, blank=True)
    forfeit = models.CharField(max_length=10, blank=True)
    defaults = models.JSONField(null=True, help_text="How often each miss led to a default action.")
    usage = models.JSONField(null=True, help_text="Its model's `Usage`.")

    # For the owner and staff only.
    failure = models.JSONField(null=True, blank=True)
    log = models.FileField(blank=True, help_text="Gzipped JSON. Empty if it wrote nothing.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_seat")]
        indexes = [
            models.Index(fields=["bot", "game"], name="seats_by_bot"),
            models.Index(fields=["version", "game"], name="seats_by_version"),
            models.Index(
                fields=["bot", "game"], condition=~models.Q(forfeit=""), name="forfeits_by_bot"
            ),
            models.Index(fields=["game"], condition=~models.Q(log=""), name="seats_with_logs"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of game {self.game_id}"

    @property
    def report(self) -> Report | None:
        """Of its forfeit, or else of the default actions that were played for it."""
        return Report(**self.failure) if self.failure else None


class Side(NamedTuple):
    """The seats that one entry filled in one game."""

    number: int
    seats: Sequence[Seat]

    @classmethod
    def all_of(cls, seats: Sequence[Seat], shape: Shape) -> list["Side"]:
        """From a game's seats, in their order."""
        return [cls(number, [seats[at] for at in own]) for number, own in enumerate(shape.sides)]

    @property
    def seat(self) -> Seat:
        """The one that stands for the side: where something went wrong, if anything did."""
        return self.worst_first[0] if self.seats[1:] else self.seats[0]

    @property
    def worst_first(self) -> list[Seat]:
        return sorted(self.seats, key=lambda seat: (not seat.forfeit, not seat.defaults))

    @property
    def points(self) -> float | None:
        """None after a forfeit, whose score is a matter of the ranking."""
        if not self.seats[1:]:
            return None if self.seats[0].forfeit else self.seats[0].points
        known = [seat.points for seat in self.seats if seat.points is not None]
        return fmean(known) if known and not self.seat.forfeit else None


class Outcome(models.Model):
    """One way in which a version's games against another have gone, by all that lists filter on.

    Their number does not grow with history, so a rare filter finds its games through them.
    """

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    opponent = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    is_rated = models.BooleanField()
    ending = models.CharField(max_length=20)
    lost = models.BooleanField()
    forfeited = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=OUTCOME_KEY, name="one_outcome")]

    def __str__(self) -> str:
        return f"outcome {self.pk}"


class Occurrence(models.Model):
    """A game that had an outcome. `matches.indexing` adds these in the order of the games."""

    outcome = models.ForeignKey(Outcome, models.CASCADE, related_name="+", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["outcome", "game"], name="one_occurrence")]

    def __str__(self) -> str:
        return f"outcome {self.outcome_id} in game {self.game_id}"
