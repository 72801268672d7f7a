import hashlib
from collections.abc import Mapping
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.db.models import QuerySet
from django.utils import timezone

from arena import house
from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.packing import pack
from arena.bundles.unpacking import unpack_file
from arena.courses import rosters
from arena.models.catalog import Model
from arena.text import counted, printable
from hegemon.bots.languages import PROMPT, TITLES
from hegemon.bots.models import NAME_LENGTH, Bot
from hegemon.bots.sources import scratch_folder
from hegemon.contests.milestones import takes_percent
from hegemon.contests.models import Contest, Member, Milestone, Registration
from hegemon.games.models import GameVersion, HostedGame, without_defaults
from hegemon.ladders.models import Ladder
from hegemon.web.opening_fields import OpeningFields
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import InvalidSetup
from sandbox.interface import Limits

from .option_fields import OptionField
from .time_zone_forms import LocalTimeField, TimeZoneForm, zones

_OPTION = "option_"
_STARTER_LIMITS = BundleLimits(upload_mib=2, unpacked_mib=8)


class LineField(forms.CharField):
    """One line that is fit for a log, a spreadsheet and a terminal."""

    def to_python(self, value: Any) -> str:
        line = " ".join((super().to_python(value) or "").split())
        if printable(line) != line:
            raise forms.ValidationError("This holds a control character. Type it again.")
        return line


def _number(model: Any, name: str, label: str, help_text: str = "") -> forms.IntegerField:
    """Within the bounds that the model sets."""
    field = model._meta.get_field(name)
    bounds = {each.code: each.limit_value for each in field.validators}
    return forms.IntegerField(
        label=label,
        help_text=help_text,
        initial=field.get_default(),
        min_value=bounds["min_value"],
        max_value=bounds["max_value"],
    )


def _priced(model: Model) -> tuple[str, str]:
    prices = f"${model.input_price:g} in, ${model.output_price:g} out"
    return model.name, f"{model.name} ({prices}, for a million tokens)"


class _TermsForm(OpeningFields, TimeZoneForm):
    name = LineField(max_length=100)
    page = forms.CharField(
        max_length=100_000,
        required=False,
        widget=forms.Textarea({"rows": 10}),
        help_text="The task, the rules and how it is graded, in Markdown.",
    )
    is_private = forms.BooleanField(
        label="Private: only invited people can see that it exists", required=False
    )
    hides_reviews = forms.BooleanField(
        label="Switch reviews off: entrants are not shown better moves", required=False
    )
    opens = LocalTimeField(label="Opening", help_text="Uploads are accepted from this time.")
    deadline = LocalTimeField(help_text="An upload counts if it has arrived by then.")
    freezes = LocalTimeField(
        label="Freeze (optional)",
        required=False,
        help_text="From this time, entrants see a fixed table, and only their own games.",
    )
    team_size = _number(Contest, "team_size", "Team size", "The most people in a team.")
    players = forms.TypedChoiceField(label="Table size", coerce=int)
    move_ms = _number(Ladder, "move_ms", "Time for a move (ms)")
    bank_ms = _number(Ladder, "bank_ms", "Time bank (ms)", "For slower moves, in each game.")
    memory_mib = _number(Ladder, "memory_mib", "Memory (MiB)")
    upload_mib = forms.IntegerField(
        label="Upload size (MiB)", min_value=1, max_value=settings.BUNDLE_LIMITS.upload_mib
    )
    languages = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Allow at least one language."},
    )
    allowed_models = forms.MultipleChoiceField(
        label="Models",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Bots may ask these. For a contest of prompts, allow only the language Prompt.",
    )
    model_tokens = _number(Ladder, "model_tokens", "Tokens for a game", "For each bot's model.")

    def __init__(self, *arguments: Any, game: GameVersion | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.game_version = game or HostedGame.objects.named(None).current
        rules = self.game_version.rules
        sizes = [(size, counted(size, "player")) for size in rules.table_sizes]
        self.fields["players"].choices = sizes  # type: ignore[attr-defined]
        languages = [each for each in TITLES.items() if each[0] != PROMPT or settings.MODELS]
        self.fields["languages"].choices = languages  # type: ignore[attr-defined]
        allowed = self.initial.get("languages", ())
        self.initial["languages"] = [name for name, _ in languages if name in allowed]
        self.fields["allowed_models"].choices = map(_priced, settings.MODELS.values())  # type: ignore[attr-defined]
        if not settings.MODELS:
            del self.fields["allowed_models"], self.fields["model_tokens"]
        self.show_openings(self.initial.get("openings"))
        if not rules.perfect_information:
            del self.fields["random_moves"], self.fields["book_file"]
        self._options = rules.all_options(self.initial.get("options", self.game_version.options))
        for key, value in self._options.items():
            self.fields[_OPTION + key] = OptionField(rules, key, value)

    def option_fields(self) -> list[forms.BoundField]:
        return [self[_OPTION + key] for key in self._options]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("languages") == [PROMPT] and not self.cleaned_data.get(
            "allowed_models"
        ):
            self.add_error("allowed_models", "A prompt needs a model. Allow at least one.")
        if not self.errors:
            sent = (key for key in self._options if _OPTION + key in self.data)
            chosen = self._options | {key: self.cleaned_data[_OPTION + key] for key in sent}
            try:
                self.cleaned_data["options"] = without_defaults(self.game_version.rules, chosen)
            except InvalidSetup as error:
                raise forms.ValidationError(f"The options do not fit: {error}.") from None
            table = self.cleaned_data["players"], self.cleaned_data["options"]
            if (openings := self.chosen_openings(self.game_version, *table)) is not None:
                self.cleaned_data["openings"] = openings


class SettingsForm(_TermsForm):
    """It remembers what it showed, so that an old tab does not undo what has changed since."""

    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    # `time_zone` follows the reader, and says only how this form's times were typed.
    own_zone = forms.ChoiceField(
        label="The contest's own zone",
        choices=zones,
        required=False,
        help_text="For the times in a learning platform's download, and in the grade sheet.",
    )

    def __init__(
        self,
        data: Any,
        terms: Mapping[str, Any],
        game: GameVersion | None = None,
        files: Any = None,
    ) -> None:
        shown = " ".join(_fingerprint(*term) for term in terms.items())
        initial = {**terms, "own_zone": terms["time_zone"], "shown": shown}
        super().__init__(data, files, initial=initial, game=game)

    @property
    def edits(self) -> dict[str, Any]:
        shown, zone = self.cleaned_data["shown"].split(), self.cleaned_data["own_zone"]
        terms = self.cleaned_data | {"time_zone": zone or self.initial["own_zone"]}
        return dict(term for term in terms.items() if _fingerprint(*term) not in shown)


def _fingerprint(name: str, value: object) -> str:
    if isinstance(value, datetime):
        value = value.timestamp() // 60  # the field shows no seconds
    elif isinstance(value, dict):
        value = sorted(value.items())  # PostgreSQL does not keep their order
    return hashlib.sha256(repr((name, value)).encode()).hexdigest()[:16]


class NewContestForm(_TermsForm):
    slug = forms.CharField(
        label="Address",
        max_length=50,
        help_text="Such as ai-2027. It is in the contest's links, and cannot be changed.",
        validators=[
            RegexValidator(r"^[a-z0-9][a-z0-9-]*\Z", "Use lower-case letters, digits and hyphens."),
            RegexValidator(r"^new\Z", "This address is taken. Choose another.", inverse_match=True),
        ],
    )


def default_terms() -> dict[str, Any]:
    now = timezone.now().replace(second=0, microsecond=0)
    return {
        "is_private": True,
        "opens": now,
        "deadline": now.replace(minute=0) + timedelta(days=14),
        "freezes": None,
        "team_size": 1,
        "players": 2,
        "move_ms": Clock().move_ms,
        "bank_ms": Clock().bank_ms,
        "memory_mib": Limits.memory_mib,
        "upload_mib": settings.BUNDLE_LIMITS.upload_mib,
        "languages": [name for name in TITLES if name != PROMPT or settings.MODELS],
    }


class OrganiserForm(forms.Form):
    username = LineField(max_length=150, label="Username of another organiser")


class MilestoneForm(forms.Form):
    """It offers the targets that make sense for the contest's game."""

    use_required_attribute = False  # or a browser would refuse a mean score with no percentage

    percent = _number(Milestone, "percent", "Score (%)")
    mean_score = forms.FloatField(
        label="Or a mean score", required=False, help_text="In the game's own points."
    )
    opponent = forms.ModelChoiceField(
        Bot.objects.none(), label="Against", to_field_name="name", empty_label=None
    )
    deals = _number(Milestone, "deals", "Deals")

    def __init__(self, data: Any, ladder: Ladder) -> None:
        game = ladder.game_version
        super().__init__(data, initial={"opponent": house.filler(game.source)})
        percent, mean_score, opponent, deals = self.fields.values()
        admitted = [
            bot.pk for bot in Bot.objects.house_of(game) if bot.current_id and ladder.admits(bot)
        ]
        opponent.queryset = Bot.objects.filter(pk__in=admitted).order_by("pk")  # type: ignore[attr-defined]
        if not self.initial["opponent"]:
            opponent.help_text, opponent.required = "This game has no house bot.", False
        percent.required = not (data and data.get("mean_score"))
        if ladder.shape.lower_is_better:
            mean_score.help_text = "In the game's own points. Lower is better."
        if not ladder.has_rivals:
            percent.label, percent.initial = "Level (%)", 100
            percent.help_text = "100% is the house bot's mean score. More is better."
            opponent.label, deals.label = "House bot", "Cases"
        if not takes_percent(ladder):
            del self.fields["percent"]
            mean_score.label, mean_score.required = "Mean score", True
        elif ladder.by_wins and game.rules.current_scores is Game.current_scores:  # it keeps none
            del self.fields["mean_score"]


def _points(label: str, help_text: str = "", most: int = 1000) -> forms.FloatField:
    return forms.FloatField(
        label=label, help_text=help_text, min_value=0, max_value=most, required=False
    )


class TotalForm(TimeZoneForm):
    rank_points = _points("Points for the final rank", "All for the first, and none for the last.")
    due = LocalTimeField(label="Due (optional)", required=False, help_text="Before the deadline.")
    late_percent = _points("Late penalty (%)", "Of the total, for each day begun.", most=100)

    def __init__(self, data: Any, contest: Contest) -> None:
        self._milestones = {
            f"points_{each.pk}": each for each in contest.milestones.select_related("opponent__bot")
        }
        numbers = {name: each.points for name, each in self._milestones.items()}
        numbers |= {"rank_points": contest.rank_points, "late_percent": contest.late_percent}
        initial: dict[str, Any] = {name: f"{value:.10g}" for name, value in numbers.items()}
        initial |= {"due": contest.due, "time_zone": contest.time_zone}
        super().__init__(data, initial=initial)
        for name, milestone in self._milestones.items():
            self.fields[name] = _points(f"Points for reaching {milestone.heading}")
        self.order_fields([*self._milestones, "rank_points", "due", "late_percent"])

    @property
    def terms(self) -> dict[str, Any]:
        numbers = {name: self.cleaned_data[name] or 0.0 for name in ("rank_points", "late_percent")}
        return numbers | {"due": self.cleaned_data["due"]}

    @property
    def points(self) -> dict[int, float]:
        sent = (name for name in self._milestones if name in self.data)
        return {self._milestones[name].pk: self.cleaned_data[name] or 0.0 for name in sent}


class ComparisonForm(forms.Form):
    starter = forms.FileField(
        label="Your own starter (optional)",
        required=False,
        help_text="A bot that you handed out, as a file or a zip. It is kept for the next time.",
    )

    def clean_starter(self) -> bytes:
        if (file := self.cleaned_data["starter"]) is None:
            return b""
        try:
            with scratch_folder() as folder:
                pack(unpack_file(file, file.name, folder, _STARTER_LIMITS), packed := BytesIO())
                return packed.getvalue()
        except BundleError as error:
            raise forms.ValidationError(str(error)) from None


class DetailsForm(forms.Form):
    name = LineField(max_length=2 * rosters.MAX_CELL_LENGTH + 1)
    student_id = LineField(label="Student ID", max_length=rosters.MAX_CELL_LENGTH, required=False)
    email = LineField(max_length=rosters.MAX_CELL_LENGTH, required=False)


class MoveForm(forms.Form):
    team = forms.ModelChoiceField(
        Registration.objects.none(), required=False, empty_label="A team of their own"
    )

    def __init__(self, contest: Contest, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        teams = contest.registrations.select_related("team").order_by("team__name")
        self.fields["team"].queryset = teams  # type: ignore[attr-defined]


class ExtensionForm(TimeZoneForm):
    until = LocalTimeField(label="Own deadline", required=False, help_text="Empty for none.")
    note = LineField(label="Note for the log (optional)", max_length=300, required=False)

    field_order = ["until", "time_zone", "note"]


class PersonForm(forms.Form):
    """Chooses someone else in the contest."""

    def __init__(self, label: str, people: QuerySet[Member], data: Any, prefix: str) -> None:
        super().__init__(data, prefix=prefix)
        self.fields["person"] = _PersonField(people, label=label)


class _PersonField(forms.ModelChoiceField[Member]):
    def label_from_instance(self, obj: Member) -> str:
        facts = [obj.student_id, obj.registration and f"team {obj.registration}"]
        return ", ".join(map(str, filter(None, [obj, *facts])))


class ConsentForm(forms.Form):
    seen = forms.CharField(required=False)
    correction = LineField(max_length=300, required=False)


class ReasonForm(forms.Form):
    reason = LineField(max_length=300)


class TeamNameForm(forms.Form):
    name = LineField(label="Name on the table", max_length=NAME_LENGTH)
