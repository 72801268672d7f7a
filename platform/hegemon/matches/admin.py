from django.contrib import admin

from hegemon.jobs.admin import RecordAdmin

from .models import Game, Match


@admin.register(Match)
class MatchAdmin(RecordAdmin):
    list_display = ["__str__", "ladder", "status", "attempt", "worker", "error"]
    list_filter = ["status", "ladder"]


@admin.register(Game)
class GameAdmin(RecordAdmin):
    list_display = ["__str__", "ladder", "ending", "moves", "finished"]
    exclude = ["replay"]
