from django.urls import path

from . import new_tables, views

urlpatterns = [
    path("play/", new_tables.lobby, name="play"),
    path("bots/<int:bot_id>/play/", new_tables.against_bot, name="play-bot"),
    path("games/<int:game_id>/play/", new_tables.from_game, name="play-on"),
    path("play/<slug:key>/play/", new_tables.from_table, name="table-play-on"),
    path("play/<slug:key>/rematch/", new_tables.rematch, name="table-rematch"),
    path("play/<slug:key>/", views.table, name="table"),
    path("play/<slug:key>/state/", views.state, name="table-state"),
    path("play/<slug:key>/move/", views.move, name="table-move"),
    path("play/<slug:key>/resign/", views.resign, name="table-resign"),
    path("play/<slug:key>/frames/<slug:track>/<int:number>", views.frames, name="table-frames"),
    path("play/<slug:key>/replay.json", views.replay, name="table-replay"),
    path("play/<slug:key>/game.<slug:suffix>", views.export, name="table-export"),
]
