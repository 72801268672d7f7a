import json
from contextlib import suppress
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.deals import Openings
from arena.game_tools.starting import require_start
from arena.games import find_game, has_python_rules
from arena.rules import openings
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile
from hegemon_kit.game import Game
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.playthrough import Clock
from hegemon_kit.refereed import RefereedGame, starts_its_bots
from hegemon_kit.rules import GameError, InvalidSetup, Json

from . import folders


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_assignments(options: Json) -> list[str]:
    """Each as `--option` takes it."""
    return [f"{key}={as_text(value)}" for key, value in sorted(options.items())]


def without_defaults(rules: type[Game], options: Json) -> Json:
    """As they are stored, so that equal rules have equal options. Raises InvalidSetup."""
    defaults, chosen = rules.all_options(), rules.all_options(options)
    return {key: chosen[key] for key in sorted(chosen) if chosen[key] != defaults[key]}


MAX_NAME_LENGTH = 80


class HostedGameQuerySet(models.QuerySet["HostedGame"]):
    def with_rules(self) -> Self:
        return self.select_related("latest")

    def named(self, name: str | None) -> "HostedGame":
        """The one way from a visitor's words to a game. Raises Refused.

        With no name, it is the site's only game, or else the default one.
        """
        games = {game.name.lower(): game for game in self.with_rules()}
        if not name and len(games) == 1:
            [name] = games
        if (name or DEFAULT_GAME).lower() not in games:
            problem = f"This site has no game {name!r:.100}" if name else "Say which game you mean"
            raise Refused(f"{problem}. The site's games are: {', '.join(games)}.")
        return games[(name or DEFAULT_GAME).lower()]


class HostedGame(models.Model):
    """A game on this site. (`matches.Game` is one play-through.)"""

    name = models.CharField(primary_key=True, max_length=MAX_NAME_LENGTH)
    title = models.TextField()
    tagline = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    latest = models.OneToOneField("GameVersion", models.PROTECT, null=True, related_name="+")
    added = models.DateTimeField(default=timezone.now)

    objects = HostedGameQuerySet.as_manager()

    class Meta:
        ordering = ["added", "name"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("hosted-game", args=[self.name])

    @property
    def current(self) -> "GameVersion":
        """What the open ladders and new contests play."""
        assert self.latest is not None  # it is set in the transaction that makes the game
        return self.latest


class GameVersion(models.Model):
    """One `hegemon game add`. Its files and options never change, and it is never deleted."""

    game = models.ForeignKey(HostedGame, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    season = models.PositiveIntegerField(
        default=1, help_text="Versions of one season share ratings and house bots."
    )
    bundled = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Its name, if it comes with Hegemon."
    )
    file = models.FileField(blank=True, help_text="Otherwise a zip of its folder.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all its files.")
    rules_digest = models.CharField(max_length=64, blank=True, help_text="Of those with rules.")
    options = models.JSONField(default=dict, blank=True, help_text="Those of the open ladders.")
    anchor = models.TextField(help_text="The house bot from which ratings are measured.")
    added = models.DateTimeField(default=timezone.now)
    predates_public_files = models.BooleanField(
        default=False, help_text="Its bots keep all of data/, and its chance is not examined."
    )
    packages = models.JSONField(
        null=True, help_text="What its Python needs. Unknown until an upgrade has looked."
    )
    minor_fault = models.TextField(blank=True, help_text="The first that stopped no game.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_number_a_game")]

    def __str__(self) -> str:
        return f"{self.game_id} v{self.number}"

    @property
    def is_default_game(self) -> bool:
        return self.bundled == DEFAULT_GAME

    @property
    def folder_name(self) -> str:
        """On an author's machine."""
        return f"{self.game_id}-v{self.number}"

    @property
    def source(self) -> str:
        """What `find_game` takes, on this machine. Raises UnreadableFile."""
        if self.bundled:
            return self.bundled
        subject, is_old = f"The game {self}", self.predates_public_files
        return str(folders.unpacked(self.file.name, self.digest, subject, is_old, self.packages))

    @property
    def has_python_folder(self) -> bool:
        """Then only a worker can play it."""
        return bool(self.file) and has_python_rules(self.source)

    @property
    def rules(self) -> type[Game]:
        """Raises UnreadableFile or GameError."""
        return find_game(self.source)

    @property
    def is_refereed(self) -> bool:
        return issubclass(self.rules, RefereedGame)

    @property
    def is_for_people(self) -> bool:
        """Whether a person can take a seat."""
        with suppress(GameError, UnreadableFile):  # A broken game's pages must still open.
            return self.has_python_folder or not starts_its_bots(self.rules)
        return False

    @property
    def clock(self) -> Clock:
        """That of a new ladder or contest."""
        return Clock(*self.rules.default_clock(self.options))

    def note_minor_fault(self, what_happened: str, error: str) -> None:
        first = GameVersion.objects.filter(pk=self.pk, minor_fault="")
        first.update(minor_fault=f"{what_happened}: {error}")

    def usual_openings(self, players: int, options: Json) -> Openings:
        """None where the game's code fails, which its first match will show."""
        try:
            return openings.usual_openings(self.rules, players, self.rules.all_options(options))
        except GameError:
            return Openings()

    def require_openings(self, players: int, options: Json, chosen: Openings) -> None:
        try:
            openings.require_playable(self.rules, players, options, chosen)
        except (openings.InvalidOpenings, GameError) as error:
            raise Refused(str(error)) from None

    def require_playable(self, players: int, options: Json) -> None:
        rules = self.rules
        if players not in rules.table_sizes:
            sizes = ", ".join(map(str, rules.table_sizes))
            raise Refused(f"{self} has no table of {players}. Its table sizes are: {sizes}.")
        try:
            require_start(self.source, options, players)
        except InvalidSetup as error:
            raise Refused(f"The options do not fit {self}: {error}.") from None
