"""Django's admin pages."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest

from hegemon.accounts.deletion import delete_account
from hegemon.accounts.models import Team, User
from hegemon.accounts.secret_links import password_reset_path
from hegemon.bots.models import Bot, Check, Version
from hegemon.games.models import GameVersion, HostedGame
from hegemon.ladders.models import OPENING_FIELDS, Ladder
from hegemon.lib.http import absolute_url
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Game, Match
from hegemon.uploads import owner_actions
from hegemon.uploads.house_bots import install_house_bots
from hegemon.web.opening_fields import OpeningFields
from hegemon_kit.rules import Json


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """For rows that results depend on: staff may look, but only the site's own rules write."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    actions = ["show_reset_links"]
    fieldsets = [*(DjangoUserAdmin.fieldsets or ()), ("Profile", {"fields": ["about"]})]

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in queryset:
                delete_account(user)

    @admin.action(description="Show password-reset links", permissions=["change"])
    def show_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            self.message_user(
                request, f"{user}: {absolute_url(request, password_reset_path(user))}"
            )


@admin.register(Team)
class TeamAdmin(admin.ModelAdmin[Team]):
    search_fields = ["name"]
    autocomplete_fields = ["members", "person"]

    # A contest's team is changed on the contest's own pages, which warn first and log it.
    def has_change_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return not hasattr(obj, "registration") and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return not hasattr(obj, "registration") and super().has_delete_permission(request, obj)


@admin.register(Bot)
class BotAdmin(ReadOnlyAdmin):
    list_display = ["name", "owner", "withdrawn", "created"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__name"]
    actions = ["withdraw", "enter"]

    @admin.action(description="Withdraw from the ladders")
    def withdraw(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        for bot in bots:
            owner_actions.withdraw(bot)

    @admin.action(description="Bring back to the ladders")
    def enter(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        for bot in bots:
            owner_actions.enter(bot)


@admin.register(Version)
class VersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "status", "runtime", "uploaded"]
    list_filter = ["status"]
    list_select_related = ["bot"]
    exclude = ["source"]


@admin.register(Check)
class CheckAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "status", "attempt", "error"]
    list_filter = ["status"]
    list_select_related = ["version__bot"]


class LadderForm(OpeningFields, forms.ModelForm[Ladder]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.show_openings(self.instance.openings if self.instance.pk else None)
        if "game_version" in self.fields:
            current = GameVersion.objects.filter(game__latest=F("pk"))
            self.fields["game_version"] = forms.ModelChoiceField(
                current, label="Game", empty_label=None, required=False
            )

    def clean_model_tokens(self) -> int:
        return self.cleaned_data["model_tokens"] or self.instance.model_tokens

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        terms, ladder = self.cleaned_data, self.instance
        try:
            if ladder.pk:
                self._choose_openings(ladder.game_version, ladder.players, ladder.options)
                return
            version = terms["game_version"] or HostedGame.objects.named(None).current
            terms["game_version"], terms["options"] = version, terms["options"] or version.options
            version.require_playable(terms["players"], terms["options"])
            ladder.openings = version.usual_openings(terms["players"], terms["options"])
            self._choose_openings(version, terms["players"], terms["options"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def _choose_openings(self, version: GameVersion, players: int, options: Json) -> None:
        if (openings := self.chosen_openings(version, players, options)) is not None:
            version.require_openings(players, options, openings)
            self.instance.openings = openings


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
        edited = {*form.changed_data, *OPENING_FIELDS} - OpeningFields.base_fields.keys()
        obj.save(update_fields=edited if change else None)
        install_house_bots(obj.game_version.game)


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "ladder", "status", "attempt", "worker", "error"]
    list_filter = ["status", "ladder"]


@admin.register(Game)
class GameAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "ladder", "ending", "moves", "finished"]
    exclude = ["replay"]
