from django.contrib import admin

from hegemon.matches.models import Game, Match
from hegemon.web.admin.read_only import RecordAdmin


@admin.register(Match)
class MatchAdmin(RecordAdmin):
    list_display = ["__str__", "ladder", "status", "attempt", "worker", "error"]
    list_filter = ["status", "ladder"]


@admin.register(Game)
class GameAdmin(RecordAdmin):
    list_display = ["__str__", "ladder", "ending", "moves", "finished"]
    exclude = ["replay"]
