import hashlib
import secrets
from typing import Any, Self

import msgspec
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena import house
from arena.deals import Deal, Opening, Openings
from arena.models import catalog
from arena.models.accounts import Usage
from arena.players.player import Conditions
from arena.ratings.records import PROVISIONAL_GAMES, Entrant, Estimate
from arena.ratings.totals import VERSION_COLUMNS, meeting_stake
from arena.results import Scoring
from arena.seating import Layout
from arena.text import counted
from hegemon.bots.models import Bot, Version
from hegemon.games.models import MAX_NAME_LENGTH, GameVersion, HostedGame
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.playthrough import Clock
from hegemon_kit.sides import Shape, rivals, shape_of
from hegemon_kit.statistics import EXHAUSTED_SHARE
from hegemon_kit.traits import MAX_PLAYERS
from sandbox.interface import Limits

from .scales import Scale

ENTRY_TOTALS = (*VERSION_COLUMNS, "scored", "points")
"""The columns of an entry that its rating is made from."""
OPENING_FIELDS = ("opening_moves", "book")

_SECONDS_A_DOLLAR = 1800
_USAGE_IF_UNKNOWN = Usage(games=1, dollars=0.05, seconds=60)  # or it would seem the cheapest

# Entries are found by this text, so a new wording needs a data migration.
REST_REASON = (
    "The game's own code keeps failing in its matches. This is not the bot's fault, and it lost "
    "no game. It plays again when the operator adds a fixed version of the game."
)
# Entries are found by this text, so a new wording needs a data migration.
HELD = (
    "The game's own code fails far more often in its matches than in others, so it is held, and "
    "the staff have been told. It lost no game. It plays again when they have looked at the game."
)


class LadderQuerySet(models.QuerySet["Ladder"]):
    def open(self) -> Self:
        return self.filter(is_open=True)

    def remote(self) -> Self:
        return self.filter(is_remote=True, retired=False)

    def lock(self) -> list["Ladder"]:
        """Always in one order, and before any of their entries, so that locks cannot cross."""
        return list(self.select_for_update(no_key=True).order_by("pk"))


class Shaped(models.Model):
    """It keeps its sides and its ranking, so that neither needs the game's code or follows it."""

    stored_shape = models.JSONField(
        null=True, editable=False, help_text="If empty, each seat is a side, ranked by wins."
    )

    class Meta:
        abstract = True

    @property
    def shape(self) -> Shape:
        if self.stored_shape is None:
            return rivals(self._table_size())
        return msgspec.convert(self.stored_shape, Shape)

    @shape.setter
    def shape(self, shape: Shape) -> None:
        self.stored_shape = None if shape == rivals(Layout.of(shape).players) else shape

    @property
    def layout(self) -> Layout:
        return Layout.of(self.shape)

    @property
    def has_rivals(self) -> bool:
        return len(self.shape.sides) > 1

    @property
    def is_cooperative(self) -> bool:
        return self.shape.has_teams and not self.has_rivals

    @property
    def by_wins(self) -> bool:
        return self.shape.ranked_by == "wins"

    def _table_size(self) -> int:
        raise NotImplementedError


class Book(models.Model):
    """Openings. It never changes, and stands apart so that a ladder's row stays small."""

    digest = models.CharField(max_length=64, primary_key=True)
    lines = models.TextField(help_text="As JSON.")

    def __str__(self) -> str:
        return f"book {self.digest[:8]}"


class Terms(Shaped):
    """What games are played under."""

    options = models.JSONField(default=dict, blank=True, help_text="The game's, as a JSON object.")
    move_ms = models.PositiveIntegerField(
        default=Clock().move_ms, validators=[MinValueValidator(1), MaxValueValidator(60_000)]
    )
    bank_ms = models.PositiveIntegerField(
        default=Clock().bank_ms, validators=[MaxValueValidator(600_000)]
    )
    memory_mib = models.PositiveIntegerField(
        default=Limits.memory_mib, validators=[MinValueValidator(64), MaxValueValidator(16_384)]
    )
    model_tokens = models.PositiveIntegerField(
        default=catalog.DEFAULT_TOKENS,
        db_default=catalog.DEFAULT_TOKENS,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(catalog.MOST_TOKENS)],
        help_text="What a bot may use of its model in one game.",
    )
    players = models.PositiveSmallIntegerField(
        choices=[(size, size) for size in range(1, MAX_PLAYERS + 1)], default=2
    )
    opening_moves = models.PositiveSmallIntegerField(default=0, db_default=0, editable=False)
    book = models.ForeignKey(
        Book, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )

    class Meta:
        abstract = True

    @property
    def clock(self) -> Clock:
        return Clock(self.move_ms, self.bank_ms)

    @property
    def openings(self) -> Openings:
        lines = msgspec.json.decode(self.book.lines, type=tuple[Opening, ...]) if self.book else ()
        return Openings(self.opening_moves, lines)

    @openings.setter
    def openings(self, openings: Openings) -> None:
        """This stores a book at once. Save `OPENING_FIELDS` afterwards."""
        self.opening_moves, self.book = openings.moves, None
        if openings.book:
            lines = msgspec.json.encode(openings.book)
            digest = hashlib.sha256(lines).hexdigest()
            self.book, _ = Book.objects.get_or_create({"lines": lines.decode()}, digest=digest)

    @property
    def table_in_words(self) -> str:
        if self.shape.has_teams and self.has_rivals:
            return " against ".join(str(len(seats)) for seats in self.shape.sides)
        return counted(self.players, "player") + ", as one team" * self.shape.has_teams

    def conditions_for(self, game: str) -> Conditions:
        return Conditions(game, self.clock, Limits(self.memory_mib), self.options, self.openings)

    def _table_size(self) -> int:
        return self.players


class Ladder(Terms):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    is_open = models.BooleanField(default=False, help_text="Any bot outside a contest may enter.")
    is_remote = models.BooleanField(
        default=False, db_default=False, editable=False, help_text="For remote bots and house bots."
    )
    bots = models.ManyToManyField(Bot, related_name="ladders", blank=True)

    game = models.CharField(max_length=MAX_NAME_LENGTH, default=DEFAULT_GAME, editable=False)
    game_version = models.ForeignKey(GameVersion, models.PROTECT, related_name="ladders")
    retired = models.BooleanField(
        default=False, editable=False, help_text="The rules have changed, so its table is final."
    )
    score_range = models.JSONField(
        default=list, editable=False, help_text="The lowest and the highest in its totals."
    )
    # For deals that several matches play. See `case_choice` and `shared_deals` in `arena.ratings`.
    secret = models.CharField(max_length=64, blank=True, editable=False)
    cases_opened = models.BigIntegerField(default=0, editable=False)

    # Each change to the entries or their totals is a revision. The ratings trail behind.
    revision = models.BigIntegerField(default=0, editable=False)
    rated_revision = models.BigIntegerField(default=0, editable=False)
    rated_at = models.DateTimeField(null=True, editable=False)
    rate_after = models.DateTimeField(default=timezone.now, editable=False)
    idle = models.BooleanField(default=False, editable=False, help_text="It wants no more games.")
    settled = models.BooleanField(default=False, editable=False, help_text="Idle, as it is sure.")
    paired_at = models.DateTimeField(default=timezone.now, editable=False)
    game_errors_in_a_row = models.PositiveIntegerField(default=0, editable=False)
    paused_until = models.DateTimeField(null=True, editable=False)

    objects = LadderQuerySet.as_manager()

    class Meta:
        ordering = ["players", "id"]

    def __str__(self) -> str:
        return self.name

    def save(self, *arguments: Any, **options: Any) -> None:
        """Either `game` or `game_version` is enough."""
        if not hasattr(self, "game_version"):
            self.game_version = HostedGame.objects.named(self.game).current
        self.game = self.game_version.game_id
        if self._state.adding:
            self.shape = self.declared_shape()
        super().save(*arguments, **options)

    def get_absolute_url(self) -> str:
        return reverse("ladder", args=[self.slug])

    @property
    def conditions(self) -> Conditions:
        source = self.game_version.source if hasattr(self, "game_version") else self.game
        return self.conditions_for(source)

    def declared_shape(self) -> Shape:
        """What its game says today. This runs the game's code."""
        shape = shape_of(self.game_version.rules, self.players, self.options)
        has_no_best = self.is_remote and shape.ranked_by == "relative"  # as no deal is shared
        return shape._replace(ranked_by="score") if has_no_best else shape

    @property
    def scoring(self) -> Scoring:
        scoring = Scoring(self.shape)
        scoring.widen(self.score_range)
        return scoring

    @property
    def scale(self) -> Scale:
        return Scale(self.shape.ranked_by, max(map(abs, self.score_range), default=0))

    @property
    def lowest_first(self) -> bool:
        """Of its ratings."""
        return self.scoring.value_sign < 0

    @property
    def best_first(self) -> str:
        """For ordering its ratings."""
        return "value" if self.lowest_first else "-value"

    def open_cases(self, count: int) -> None:
        """So that there are this many. The caller holds the lock."""
        self.secret, self.cases_opened = self.secret or secrets.token_hex(32), count
        self.save(update_fields=["secret", "cases_opened"])

    def deal_of(self, case: int) -> Deal:
        return Deal.numbered(bytes.fromhex(self.secret), case)

    @property
    def anchor_name(self) -> str:
        return house.PREFIX + self.game_version.anchor

    def admits(self, bot: Bot) -> bool:
        """Whether the bot is written for this ladder's game, and is no model that it bars."""
        is_in_season = not bot.is_house or bot.season == self.game_version.season
        model = bot.name.removeprefix(catalog.PREFIX) if bot.is_house else bot.name
        is_allowed = model == bot.name or model in self.model_names
        return bot.game_id == self.game and is_in_season and is_allowed

    @property
    def model_names(self) -> list[str]:
        """Those that its bots may ask."""
        names: list[str] = list(settings.MODELS)
        return [name for name in names if not self.contest or name in self.contest.allowed_models]

    @property
    def contest(self) -> Any:
        """Its `Contest`, or None. That app is above this one, so the type cannot be named."""
        return getattr(self, "practice_for", None)

    @property
    def is_closed(self) -> bool:
        """Whether the time to enter it is over."""
        if self.contest:
            return self.contest.phase in ("closed", "concluded")
        return self.retired if self.is_remote else not self.is_open

    @property
    def lacks_rivals(self) -> bool:
        """Whether it is idle because it has no house bot, and too few owners to fill a table."""
        if not self.idle or self.settled:
            return False
        owners = set(self.entries.filter(active=True).values_list("version__bot__owner", flat=True))
        return None not in owners and 0 < len(owners) < len(self.shape.sides)

    @property
    def is_concluded(self) -> bool:
        """Then it plays no more rated games."""
        return self.retired or (self.contest is not None and self.contest.concluded)

    def games_in(self, stake: int, extra_meetings: int) -> int:
        """How many games two versions shared, from their `PairTotal`."""
        return stake // meeting_stake(self.layout.slots) - extra_meetings

    def exhausted_pairs(self) -> list[tuple[int, int]]:
        """The pairs of versions that mostly repeat their earlier games."""
        limit = (models.F("stake") + models.F("repeats")) * EXHAUSTED_SHARE
        pairs = self.pair_totals.filter(repeats__gt=0, stake__lte=limit)
        return list(pairs.values_list("first", "second"))

    def row(self) -> LadderQuerySet:
        """For locking this ladder, and for changing some fields without writing the others."""
        return Ladder.objects.filter(pk=self.pk)

    def revise(self) -> None:
        self.row().update(revision=models.F("revision") + 1, idle=False, settled=False)


class Entry(models.Model):
    """One version on one ladder, with its running totals. It is retired, never deleted."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="entries")
    version = models.ForeignKey(Version, models.PROTECT, related_name="entries")
    predecessor = models.ForeignKey(
        Version, models.PROTECT, null=True, blank=True, related_name="+"
    )
    active = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)
    first_case = models.BigIntegerField(default=0, help_text="Its author may know earlier ones.")

    games = models.BigIntegerField(default=0)
    forfeits = models.BigIntegerField(default=0)
    comparisons = models.BigIntegerField(default=0)
    half_points = models.BigIntegerField(default=0)
    scored = models.BigIntegerField(default=0, help_text="Games that it played out, with a score.")
    points = models.FloatField(default=0, help_text="The sum of those scores.")
    seconds = models.FloatField(default=0, help_text="Its own time, in all its games.")
    usage = models.JSONField(null=True, help_text="Its model's `Usage`, in all its games.")
    tallies = models.JSONField(default=dict, blank=True, help_text="See rankings/tallies.py.")

    recent_forfeits = models.CharField(max_length=40, blank=True, help_text="1 or 0 for each game.")
    rest_reason = models.TextField(blank=True, help_text="While set, it is not paired.")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["ladder", "version"], name="one_entry")]

    def __str__(self) -> str:
        return f"{self.version} on {self.ladder}"

    @property
    def waits_for_the_game(self) -> bool:
        return self.rest_reason == REST_REASON

    @property
    def is_held(self) -> bool:
        return self.rest_reason == HELD

    def as_entrant(self) -> Entrant:
        bot = self.version.bot
        return Entrant(
            id=self.version_id,
            bot_id=bot.pk,
            name=bot.name,
            owner_id=bot.owner_id,
            predecessor_id=self.predecessor_id,
            active=self.active,
            anchor=bot.is_house and bot.name == self.ladder.anchor_name,
            seconds_per_game=self._cost_a_game,
        )

    @property
    def seconds_a_game(self) -> float | None:
        """Of a worker's time."""
        if self.version.is_remote:
            return 0.0
        return self.seconds / self.games if self.games else self.version.expected_seconds

    @property
    def _cost_a_game(self) -> float | None:
        """In seconds. Pairing counts a model's time, and its price too."""
        if not self.version.model:
            return self.seconds_a_game
        usage = Usage(*self.usage or self.version.usage_in_check or _USAGE_IF_UNKNOWN)
        cost = (usage.seconds + _SECONDS_A_DOLLAR * usage.dollars) / usage.games
        return (self.seconds_a_game or 0) + cost


class PairTotal(models.Model):
    """The columns of `arena.ratings.totals.PairRow`, between two versions on one ladder."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="pair_totals", db_index=False)
    first = models.BigIntegerField()
    second = models.BigIntegerField()
    stake = models.BigIntegerField(default=0)
    won = models.BigIntegerField(default=0)
    stake_squared = models.BigIntegerField(default=0)
    stake_times_won = models.BigIntegerField(default=0)
    won_squared = models.BigIntegerField(default=0)
    repeats = models.BigIntegerField(default=0, help_text="See `PairRow`.")
    extra_meetings = models.BigIntegerField(
        default=0, help_text="Those beyond one a game, when a version had several seats."
    )
    margins = models.JSONField(null=True, help_text="`MarginRow.sums`, if it is ranked by score.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ladder", "first", "second"], name="one_total_a_pair")
        ]
        indexes = [
            models.Index(fields=["ladder", "second"], name="totals_by_second"),
            models.Index(
                fields=["ladder"], condition=models.Q(repeats__gt=0), name="totals_with_repeats"
            ),
        ]

    def __str__(self) -> str:
        return f"versions {self.first} and {self.second}"


class CaseScore(models.Model):
    """A `CaseRow`: a version's score on one case of a ladder with one side."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="case_scores", db_index=False)
    version = models.BigIntegerField()
    case = models.BigIntegerField()
    points = models.FloatField(null=True, help_text="Empty if it forfeited.")
    game = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ladder", "version", "case"], name="one_score_a_case")
        ]

    def __str__(self) -> str:
        return f"version {self.version} on case {self.case}"


class SharedDeals(models.Model):
    """`OpenDeals.tables`. It remembers who had a deal even if their match was cancelled."""

    ladder = models.OneToOneField(Ladder, models.CASCADE, related_name="+")
    tables = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"shared deals of ladder {self.ladder_id}"


class Figures(models.Model):
    rank = models.PositiveIntegerField(null=True, help_text="Empty once the version is retired.")
    value = models.FloatField()  # Elo, a score or a share, as its ladder is ranked
    low = models.FloatField()
    high = models.FloatField()
    games = models.BigIntegerField()

    class Meta:
        abstract = True

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


class Rating(Figures):
    """An entry's line in the published table."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="ratings", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="ratings", db_index=False)
    frozen = models.BooleanField(default=False, help_text="A copy, shown while a table is frozen.")
    deviation = models.FloatField()
    score = models.FloatField(null=True)
    mean = models.FloatField(null=True, help_text="Of the game's own scores, if it keeps any.")
    forfeit_rate = models.FloatField(null=True)
    level_with_above = models.BooleanField(default=False)
    earlier_rank = models.PositiveIntegerField(null=True, help_text="Its bot's, as the day began.")
    charted_games = models.BigIntegerField(default=0, help_text="As of its last RatingPoint.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "frozen"], name="one_rating")]
        indexes = [models.Index(fields=["ladder", "frozen", "rank"], name="ratings_by_rank")]

    def __str__(self) -> str:
        return f"{self.entry}: {self.value:g}"

    @property
    def elo(self) -> float | None:
        return self.value if self.ladder.by_wins else None

    @property
    def figure(self) -> str:
        """`value`, for people."""
        return self.ladder.scale.rating(self.value)

    @property
    def strength(self) -> float:
        """`value`, with higher always better."""
        return -self.value if self.ladder.lowest_first else self.value

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.deviation, self.games)

    @property
    def usage(self) -> Usage | None:
        """It follows the latest games, so a frozen table has none."""
        return Usage(*self.entry.usage) if self.entry.usage and not self.frozen else None

    @property
    def is_anchor(self) -> bool:
        return self.low == self.high and self.ladder.by_wins

    @property
    def among_rivals(self) -> tuple[float, float]:
        return self.estimate.among_rivals

    @property
    def places_gained(self) -> int:
        return self.earlier_rank - self.rank if self.earlier_rank and self.rank else 0


class RatingPoint(Figures):
    """Rating history, with the interval among rivals. Points thin out, so there are never many."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="history")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.entry} at {self.at}"
