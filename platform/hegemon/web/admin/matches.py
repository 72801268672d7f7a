from django.contrib import admin

from hegemon.matches.models import Game, Match
from hegemon.web.admin.read_only import ReadOnlyAdmin


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "ladder", "status", "attempt", "worker", "error"]
    list_filter = ["status", "ladder"]


@admin.register(Game)
class GameAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "ladder", "ending", "moves", "finished"]
    exclude = ["replay"]
