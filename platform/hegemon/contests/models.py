import math
import re
import secrets
from datetime import datetime
from statistics import fmean
from typing import Self
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.text import counted
from arena.tournaments.draw import commitment, new_secret
from hegemon.accounts.models import Team, User, Visitor
from hegemon.bots.languages import PROMPT, TITLES
from hegemon.bots.models import Version
from hegemon.challenges.models import Challenge
from hegemon.jobs.models import Job, JobQuerySet, LeaseLost
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon_kit.statistics import Score, in_figures, shares

MAX_PERCENT = 1000
STAND_IN_NAME = re.compile(r"not joined \d+")


def new_code() -> str:
    return secrets.token_urlsafe(18)


def new_secret_hex() -> str:
    return new_secret().hex()


class ContestQuerySet(models.QuerySet["Contest"]):
    def organised_by(self, visitor: Visitor) -> Self:
        """Staff organise every contest."""
        if visitor.is_staff:
            return self.all()
        return self.filter(organisers=visitor.pk) if visitor.pk else self.none()


class Contest(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    page = models.TextField(blank=True, max_length=100_000, help_text="In Markdown.")
    organisers = models.ManyToManyField(User, related_name="organised_contests")
    ladder = models.OneToOneField(
        Ladder,
        models.PROTECT,
        related_name="practice_for",
        help_text="For practice. It holds the table size, the clock and the memory limit.",
    )
    languages = models.JSONField(default=list, help_text="Names of runtimes.")
    allowed_models = models.JSONField(default=list, db_default=[], blank=True)
    upload_mib = models.PositiveIntegerField(validators=[MinValueValidator(1)])
    team_size = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )

    is_private = models.BooleanField(default=True)
    hides_reviews = models.BooleanField(default=False, db_default=False)
    invitation = models.CharField(
        max_length=30, blank=True, default=new_code, help_text="Empty if only the roster may join."
    )

    time_zone = models.CharField(max_length=60, default="UTC", help_text="Of its downloads.")
    column_corrections = models.JSONField(
        default=dict, blank=True, help_text="What the organisers said that a sheet's columns hold."
    )
    opens = models.DateTimeField()
    deadline = models.DateTimeField()
    freezes = models.DateTimeField(null=True, blank=True, help_text="Emptied to lift the freeze.")
    has_frozen_table = models.BooleanField(default=False, editable=False)

    due = models.DateTimeField(null=True, blank=True, help_text="A later entry is penalised.")
    late_percent = models.FloatField(default=0, help_text="Of the total, for each day begun.")
    rank_points = models.FloatField(default=0, help_text="For the first place in the final.")

    keeps_ranking = models.BooleanField(
        default=False, db_default=False, help_text="Though its game is now ranked in another way."
    )

    secret = models.CharField(max_length=64, default=new_secret_hex, editable=False)
    concluded = models.BooleanField(default=False, help_text="The secret and its deals are public.")

    objects = ContestQuerySet.as_manager()

    class Meta:
        ordering = ["-deadline", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.slug])

    @property
    def commitment(self) -> str:
        return commitment(bytes.fromhex(self.secret))

    @property
    def is_frozen(self) -> bool:
        return self.freezes is not None and self.freezes <= timezone.now()

    @property
    def phase(self) -> str:
        if self.concluded:
            return "concluded"
        now = timezone.now()
        return "coming" if now < self.opens else "open" if now <= self.deadline else "closed"

    @property
    def on_time_until(self) -> datetime:
        return min(self.deadline, self.due or self.deadline)

    @property
    def language_titles(self) -> list[str]:
        usable = (name for name in TITLES if name != PROMPT or self.allowed_models)
        return [TITLES[name] for name in usable if name in self.languages]

    def full_points(self) -> float:
        """The highest total. Without any points, the contest has no totals."""
        return self.rank_points + sum(milestone.points for milestone in self.milestones.all())

    def lock(self) -> "Contest":
        """This contest as it is now. Its people and dates are ours until the transaction ends."""
        return Contest.objects.select_for_update(no_key=True).get(pk=self.pk)

    def require_unconcluded(self) -> None:
        if self.concluded:
            raise Refused(f"{self} is concluded and its deals are public, so this is now fixed.")

    def record(self, who: User | None, what: str) -> None:
        self.acts.create(who=who.username if who else "the site", what=what)


class FrozenTotals(models.Model):
    """The ladder's totals at the freeze, from which a ruling recomputes the frozen table."""

    contest = models.OneToOneField(Contest, models.CASCADE, related_name="frozen_totals")
    entries = models.JSONField(help_text="Some fields of each entry, by its id.")
    pairs = models.JSONField()

    def __str__(self) -> str:
        return f"totals of {self.contest}"


class Registration(models.Model):
    """A team's place in a contest."""

    contest = models.ForeignKey(Contest, models.PROTECT, related_name="registrations")
    team = models.OneToOneField(Team, models.CASCADE, related_name="registration")
    invitation = models.CharField(max_length=30, default=new_code, unique=True)
    chosen = models.ForeignKey(
        Version,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="chosen_by",
        help_text="Empty means the latest version that passed.",
    )
    roster_name = models.TextField(blank=True, help_text="It stays when the team renames itself.")
    extension = models.DateTimeField(null=True, blank=True, help_text="The latest of its members'.")
    disqualified = models.CharField(max_length=300, blank=True, help_text="The reason.")

    def __str__(self) -> str:
        if self.has_stand_in_name:  # then no entrant is in it, and only organisers read this
            for member in self.members.filter(user=None):
                if self.team.name == member.stand_in_name:
                    return str(member)
        return self.team.name

    @property
    def has_stand_in_name(self) -> bool:
        """Whether a ruling or a move made it for someone who had no account to name it after."""
        return bool(STAND_IN_NAME.fullmatch(self.team.name))

    @property
    def deadline(self) -> datetime:
        return max(self.contest.deadline, self.extension or self.contest.deadline)

    @property
    def on_time_until(self) -> datetime:
        """There is no penalty up to the end of an extension."""
        usual = self.contest.on_time_until
        return max(usual, self.extension or usual)


class Member(models.Model):
    """A person in a contest. One from a roster has no account until they follow their link."""

    contest = models.ForeignKey(Contest, models.PROTECT, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    registration = models.ForeignKey(
        Registration, models.SET_NULL, null=True, blank=True, related_name="members"
    )
    invitation = models.CharField(max_length=30, default=new_code, unique=True)
    made_account = models.BooleanField(
        default=False, help_text="By their personal link, so organisers may reset the password."
    )

    name = models.TextField(blank=True)
    student_id = models.TextField(blank=True)
    email = models.TextField(blank=True)
    username = models.TextField(blank=True, help_text="As the roster suggests it.")
    roster_team = models.TextField(blank=True, help_text="As the last roster had it.")
    extension = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.name or (self.user.username if self.user else "a deleted account")

    def get_absolute_url(self) -> str:
        return reverse("contest-member", args=[self.contest.slug, self.pk])

    @property
    def stand_in_name(self) -> str:
        return f"not joined {self.pk}"

    @property
    def is_off_roster(self) -> bool:
        """Whether nothing but their account says who they are."""
        return bool(self.user_id) and not (self.student_id or self.email or self.username)

    @property
    def may_upload(self) -> bool:
        contest, team = self.contest, self.registration
        if contest.concluded or (team and team.disqualified):
            return False
        return contest.opens <= timezone.now() <= (team or contest).deadline


class FinalRequest(models.Model):
    """A final that is announced as soon as the last check has ended."""

    contest = models.OneToOneField(Contest, models.CASCADE, related_name="final_request")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    terms = models.JSONField()
    problem = models.TextField(blank=True, help_text="Why it could not be announced after all.")

    def __str__(self) -> str:
        return str(self.terms["name"])


class PendingDownload(models.Model):
    """A learning platform's zip of submissions, between its preview and its loading."""

    contest = models.ForeignKey(Contest, models.PROTECT, related_name="pending_downloads")
    file = models.FileField()
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"download for {self.contest}"


class Timing(models.TextChoices):
    """What is known of when a submission was handed in."""

    TIMED = "timed"
    ON_TIME = "on time"
    LATE = "late"
    UNKNOWN = "unknown"
    VOID = "void", "An organiser has said that it does not count"
    ASSUMED = "assumed", "An earlier release made its time up"


UNTIMED = (Timing.ON_TIME, Timing.LATE, Timing.UNKNOWN, Timing.VOID)


class Submission(models.Model):
    """An attempt that was handed in on a learning platform.

    If it is timed, its version's `uploaded` is that time. Otherwise that is when it was loaded.
    """

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="submissions")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="submissions")
    version = models.OneToOneField(Version, models.CASCADE, null=True, related_name="submission")
    problem = models.TextField(blank=True, help_text="Why it has no version.")
    loaded = models.DateTimeField(help_text="It was handed in before this.")
    stated = models.CharField(  # noqa: DJ001
        max_length=40,
        null=True,
        help_text="By the download: a timing, or a time in ISO 8601, which may have no zone. "
        "Null if an earlier release loaded it.",
    )
    timing = models.CharField(max_length=10, choices=Timing, default=Timing.UNKNOWN)
    is_answered = models.BooleanField(default=False, help_text="Its timing is an organiser's.")

    def __str__(self) -> str:
        return f"{self.version or 'submission'} of {self.member or 'a former entrant'}"

    def set_arrival(self, arrival: datetime | str) -> None:
        """A time, or a timing."""
        if isinstance(arrival, datetime):
            self.timing, uploaded = Timing.TIMED, arrival
        else:
            self.timing, uploaded = Timing(arrival), self.loaded
        self.save()
        if self.version:
            self.version.uploaded = uploaded
            self.version.save(update_fields=["uploaded"])

    def stated_arrival(self) -> datetime | str:
        if self.stated is None or self.stated in UNTIMED:
            return self.stated or Timing.UNKNOWN
        time = datetime.fromisoformat(self.stated)
        return time if time.tzinfo else time.replace(tzinfo=ZoneInfo(self.contest.time_zone))


class ComparisonQuerySet(JobQuerySet["Comparison"]):
    pass


class Comparison(Job):
    """A search for copies among the entries. Each list is in the order of `versions`."""

    contest = models.OneToOneField(Contest, models.CASCADE, related_name="comparison")
    versions = models.JSONField(help_text="The entries' ids.")
    starter = models.TextField(blank=True, help_text="The course's own, as a zip in Base64.")
    ignored = models.JSONField(default=list, help_text="Fingerprints that count for nothing.")
    code = models.JSONField(default=list, help_text="How alike each pair's code is.")
    answers = models.JSONField(default=list, help_text="Of the bots that have played so far.")
    play = models.JSONField(default=list, help_text="How alike each pair plays.")

    objects = ComparisonQuerySet.as_manager()

    def __str__(self) -> str:
        return f"comparison of the entries of {self.contest}"

    def keep(self, **fields: object) -> None:
        """Store a part of the work, so that no later attempt does it again. Raises LeaseLost."""
        if not self._this_attempt().update(**fields):
            raise LeaseLost
        vars(self).update(fields)


class Act(models.Model):
    """A line in a contest's log. Nothing changes or removes one."""

    contest = models.ForeignKey(Contest, models.PROTECT, related_name="acts")
    at = models.DateTimeField(default=timezone.now)
    who = models.CharField(max_length=150)
    what = models.TextField()

    def __str__(self) -> str:
        return f"{self.who} {self.what}"


class Milestone(models.Model):
    contest = models.ForeignKey(Contest, models.PROTECT, related_name="milestones")
    opponent = models.ForeignKey(
        Version,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="A mean score in a game with one side needs none.",
    )
    percent = models.PositiveSmallIntegerField(
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_PERCENT)],
        help_text="Of opponents beaten or, in a game with one side, of the house bot's mean score.",
    )
    mean_score = models.FloatField(
        null=True, blank=True, help_text="By the game's own count. It takes the place of `percent`."
    )
    deals = models.PositiveSmallIntegerField(
        default=50, validators=[MinValueValidator(1), MaxValueValidator(1000)]
    )
    points = models.FloatField(default=0, help_text="Towards the total, if it is met.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        if self.mean_score is not None:
            return f"Has a mean score of {self.target.removesuffix(self.unit)}{self.versus}"
        return f"{'Scores' if self.contest.ladder.has_rivals else 'Reaches'} {self.heading}"

    @property
    def unit(self) -> str:
        return "%" if self.mean_score is None else " points"

    @property
    def target(self) -> str:
        if self.mean_score is None:
            return f"{self.percent}%"
        bound = "at most " * self.contest.ladder.shape.lower_is_better
        return f"{bound}{self.mean_score:.10g}{self.unit}"

    @property
    def versus(self) -> str:
        """The house bot's part in it, to follow a figure."""
        if self.contest.ladder.has_rivals:
            return f" against {self.opponent}"
        return f" of the level of {self.opponent}" if self.mean_score is None else ""

    @property
    def heading(self) -> str:
        return self.target + self.versus

    @property
    def extent(self) -> str:
        return counted(self.deals, "deal" if self.contest.ladder.has_rivals else "case")


class Measurement(models.Model):
    """One version tried against one milestone: for practice on fresh deals, or for the grade."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="measurements")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    is_grade = models.BooleanField()
    challenge = models.OneToOneField(Challenge, models.PROTECT, related_name="measurement")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["milestone", "version", "is_grade"], name="one_measurement"
            )
        ]

    def __str__(self) -> str:
        return f"{self.version}: {self.milestone}"

    @property
    def is_complete(self) -> bool:
        return self.challenge.is_decided()

    @property
    def percent(self) -> float:
        """Infinite if no share compares it with the house bot, and it is the better."""
        challenge = self.challenge
        if challenge.series.has_rivals:
            share = challenge.tally.score.score
        else:
            means = [each and each.score for each in (self.mean, challenge.opponent_tally.mean)]
            own, other = shares(means, challenge.series.shape.lower_is_better)
            share = own / other if other else math.inf if own else 0
        # Rounded, so that a sum of thirds that is exactly the target is not just below it.
        return round(100 * share, 6)

    @property
    def mean(self) -> Score | None:
        return self.challenge.tally.mean

    @property
    def mean_score(self) -> float | None:
        if self.challenge.series.stored_shape:
            return round(self.mean.score, 4) if self.mean else None
        # Among single rivals who are ranked by wins, a forfeit has the points that were stored.
        games = [game for match in self.challenge.matches for game in match.games]
        points = [own for game in games if (own := game.points[0]) is not None]
        return round(fmean(points), 4) if points else None

    @property
    def is_met(self) -> bool:
        if not self.is_complete:
            return False
        if (target := self.milestone.mean_score) is None:
            return self.percent >= self.milestone.percent
        if (own := self.mean_score) is None:
            return False
        return own <= target if self.challenge.series.shape.lower_is_better else own >= target

    @property
    def result(self) -> float | None:
        """In the unit of its milestone."""
        if self.milestone.mean_score is not None:
            return self.mean_score
        # Cut and not rounded, so that 59.96 does not read as a 60 that missed its target.
        return int(round(10 * self.percent, 5)) / 10 if self.percent < math.inf else None

    @property
    def result_in_words(self) -> str:
        if self.result is None:
            return f"over {MAX_PERCENT}%" if self.is_met else "no score"
        return f"{self.result}{self.milestone.unit}"

    @property
    def interval_in_words(self) -> str:
        """Empty where none is known."""
        series, tally = self.challenge.series, self.challenge.tally
        if self.milestone.mean_score is None:
            return f"{tally.score.low:.0%} to {tally.score.high:.0%}" if series.has_rivals else ""
        if series.stored_shape and self.mean and self.mean.high < math.inf:
            return f"{in_figures(self.mean.low)} to {in_figures(self.mean.high)}"
        return ""
