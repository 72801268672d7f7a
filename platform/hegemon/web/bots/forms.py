import io
from collections.abc import Collection, Mapping
from typing import Any, BinaryIO, cast
from zipfile import ZipFile

from django import forms
from django.core.validators import MaxLengthValidator
from django.db.models import Exists, OuterRef

from arena.bundles import prompt_files
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.languages import ENTRIES, PROMPT, TITLES
from hegemon.bots.models import NAME_LENGTH, Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.queries import source_files
from hegemon.queries.analysis.version_analysis import ladders_of
from hegemon.queries.game_lists import GameFilter
from hegemon_kit.vocabulary import vocabulary_of

MAX_PASTED_LENGTH = 200_000


class LaddersForm(forms.Form):
    ladders = forms.ModelMultipleChoiceField(
        Ladder.objects.open(), widget=forms.CheckboxSelectMultiple, required=False
    )

    def offer_only(self, game: str) -> None:
        self.fields["ladders"].queryset = Ladder.objects.open().filter(game=game)  # type: ignore[attr-defined]


class NameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, widget=forms.TextInput({"autocomplete": "off"}))


class UploadForm(NameForm, LaddersForm):
    replace = forms.BooleanField(required=False, label="Make this a new version of that bot")
    # An empty file gets a better message from unpacking than from the form.
    file = forms.FileField(allow_empty_file=True, required=False)
    code = forms.CharField(
        required=False,
        strip=False,
        # Not max_length, with which a browser would silently cut what is pasted.
        validators=[
            MaxLengthValidator(MAX_PASTED_LENGTH, "That is too long to paste. Upload it as a file.")
        ],
        widget=forms.Textarea(
            {"rows": 22, "wrap": "off", "spellcheck": "false", "autocapitalize": "off"}
        ),
    )

    def __init__(self, languages: Mapping[str, str], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["language"] = forms.ChoiceField(choices=languages.items(), required=False)

    def clean(self) -> None:
        has_code = "code" in self.errors or self.cleaned_data["code"].strip()
        if self.cleaned_data.get("file") is None and not has_code:
            raise forms.ValidationError("There is no bot here yet. Choose a file, or paste code.")

    def upload(self, draft: Version | None, path: str | None) -> tuple[BinaryIO, str]:
        """What was sent, and its name. A file goes before what is in the editor.

        With a `path`, the editor held that file of the draft, whose other files are kept.
        """
        if (file := self.cleaned_data["file"]) is not None:
            return file, file.name
        # Browsers send every line of a text area with CRLF.
        code = self.cleaned_data["code"].replace("\r\n", "\n")
        if draft and path:
            return source_files.with_file_replaced(draft, path, code.encode()), "bot.zip"
        language, _, model = (self.cleaned_data["language"] or "python").partition(":")
        if not model:
            return io.BytesIO(code.encode()), ENTRIES[language]
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, text in prompt_files.files_of(model, code).items():
                archive.writestr(name, text)
        return packed, "bot.zip"


def editor_languages(runtimes: Collection[str], models: Collection[str]) -> dict[str, str]:
    """With their titles. A prompt is offered once for each model."""
    code = {name: title for name, title in TITLES.items() if name in runtimes and name != PROMPT}
    return code | {
        f"{PROMPT}:{name}": f"Prompt for {name}" for name in models if PROMPT in runtimes
    }


_RESULTS = [
    ("", "Any"),
    ("won", "Won or tied"),
    ("lost", "Lost or forfeited"),
    ("beaten", "Lost"),
    ("forfeited", "Forfeited"),
    ("defaulted", "Had default actions"),
]


class GamesForm(forms.Form):
    """Narrows one bot's games."""

    result = forms.ChoiceField(choices=_RESULTS, required=False)
    rated = forms.ChoiceField(choices=[("", "Any"), ("yes", "Yes"), ("no", "No")], required=False)
    opponent_version = forms.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, widget=forms.HiddenInput
    )

    def __init__(self, visitor: Visitor, bot: Bot, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._bot = bot
        self._ladders = {ladder.slug: ladder for ladder in ladders_of(visitor, bot)}
        if not any(ladder.has_rivals for ladder in self._ladders.values()):
            result = cast(forms.ChoiceField, self.fields["result"])
            result.widget.choices = [_RESULTS[0], *_RESULTS[-2:]]
        played = Exists(access.seats(visitor).filter(version=OuterRef("pk")))
        versions = bot.versions.order_by("-number").values_list("number", played)
        # A game may also end for reasons that it gives no words for.
        asked = [ending] if (ending := self.data.get("ending", "")).isprintable() and ending else []
        endings: dict[str, str] = {}
        for ladder in self._ladders.values():
            words = vocabulary_of(ladder.conditions.rules)
            endings |= {name: words.ending(name).title for name in [*words.endings, *asked]}
        choices = {
            "ending": list(endings.items()),
            "ladder": [(slug, ladder.name) for slug, ladder in self._ladders.items()],
            "version": [
                (str(number), f"v{number}" if has_games else f"v{number} (no games)")
                for number, has_games in versions
            ],
        }
        for name, known in choices.items():
            self.fields[name] = forms.ChoiceField(choices=[("", "Any"), *known], required=False)
        # Chosen by a link, because a site has too many bots to list.
        self.fields["opponent"] = forms.ModelChoiceField(
            access.bots(visitor), required=False, widget=forms.HiddenInput
        )

    def wanted(self) -> GameFilter:
        chosen = self.cleaned_data
        return GameFilter(
            bot=self._bot,
            ladder=self._ladders.get(chosen["ladder"]),
            version=self._bot.versions.get(number=chosen["version"]) if chosen["version"] else None,
            opponent=chosen["opponent"],
            opponent_version=chosen["opponent_version"],
            rated={"yes": True, "no": False}.get(chosen["rated"]),
            ending=chosen["ending"] or None,
            lost={"won": False, "lost": True, "beaten": True}.get(chosen["result"]),
            forfeited={"forfeited": True, "beaten": False}.get(chosen["result"]),
            defaulted=chosen["result"] == "defaulted",
        )
