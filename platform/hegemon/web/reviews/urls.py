from django.urls import path

from . import views

urlpatterns = [
    path("games/<int:game_id>/review/", views.of_game, name="review"),
    path("play/<slug:key>/review/", views.of_table, name="table-review"),
    path("bots/<int:bot_id>/habits/", views.habits, name="bot-habits"),
]
