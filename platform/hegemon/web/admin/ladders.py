from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest

from hegemon.games.models import GameVersion, HostedGame
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.uploads.house_bots import install_house_bots


class LadderForm(forms.ModelForm[Ladder]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if "game_version" in self.fields:
            current = GameVersion.objects.filter(game__latest=F("pk"))
            self.fields["game_version"] = forms.ModelChoiceField(
                current, label="Game", empty_label=None, required=False
            )

    def clean(self) -> None:
        super().clean()
        if self.instance.pk or self.errors:
            return
        terms = self.cleaned_data
        try:
            version = terms["game_version"] or HostedGame.objects.named(None).current
            terms["game_version"], terms["options"] = version, terms["options"] or version.options
            version.require_playable(terms["players"], terms["options"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


@admin.register(Ladder)
class LadderAdmin(admin.ModelAdmin[Ladder]):
    form = LadderForm
    list_display = ["name", "slug", "game_version", "players", "is_open", "settled"]
    exclude = ["bots"]

    def has_change_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        """A contest's ladder is changed in the contest's settings, which check it and log it."""
        return not (obj and obj.contest) and super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Ladder | None = None) -> list[str]:
        return ["game_version", "players", "options"] if obj else []

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        # Only what was edited: the scheduler is writing the other fields all the while.
        obj.save(update_fields=form.changed_data if change else None)
        install_house_bots(obj.game_version.game)
