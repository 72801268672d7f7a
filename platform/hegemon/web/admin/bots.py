from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from hegemon.bots.models import Bot, Check, Version
from hegemon.uploads import owner_actions
from hegemon.web.admin.read_only import ReadOnlyAdmin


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
