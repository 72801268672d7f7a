from django.urls import path

from . import views

urlpatterns = [
    path("games/", views.games, name="games"),
    path("games/<int:game_id>/", views.game, name="game"),
    path("games/<int:game_id>/frames/<slug:track>/<int:number>", views.frames, name="frames"),
    path("games/<int:game_id>/replay.json", views.replay, name="replay"),
    path("games/<int:game_id>/game.<slug:suffix>", views.export, name="export"),
    path("games/<int:game_id>/logs/<int:seat>/", views.log, name="log"),
]
