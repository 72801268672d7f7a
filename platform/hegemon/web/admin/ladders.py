from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from hegemon.ladders.models import Ladder
from hegemon.uploads.house_bots import install_house_bots


@admin.register(Ladder)
class LadderAdmin(admin.ModelAdmin[Ladder]):
    list_display = ["name", "slug", "players", "is_open", "settled"]
    exclude = ["bots"]

    def has_change_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        """A contest's ladder is changed in the contest's settings, which check it and log it."""
        return not (obj and obj.contest) and super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Ladder | None = None) -> list[str]:
        return ["players"] if obj else []

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        # Only what was edited: the scheduler is writing the other fields all the while.
        obj.save(update_fields=form.changed_data if change else None)
        install_house_bots()
