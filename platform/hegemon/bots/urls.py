from django.urls import path

from . import views

urlpatterns = [
    path("bots/", views.my_bots, name="my-bots"),
    path("bots/new/", views.upload, name="upload"),
    path("bots/<int:bot_id>/", views.bot, name="bot"),
    path("bots/<int:bot_id>/withdraw/", views.withdraw, name="withdraw"),
    path("bots/<int:bot_id>/enter/", views.enter, name="enter"),
    path("bots/<int:bot_id>/ladders/", views.choose_ladders, name="choose-ladders"),
    path("bots/<int:bot_id>/v<int:number>/", views.version, name="version"),
    path("bots/<int:bot_id>/v<int:number>/source.zip", views.source, name="source"),
    path("bots/<int:bot_id>/v<int:number>/play/", views.play_version, name="play-version"),
]
