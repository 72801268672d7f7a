from django.urls import path

from . import views

urlpatterns = [
    path("bots/<int:bot_id>/challenge/", views.new, name="new-challenge"),
    path("bots/<int:bot_id>/v<int:number>/compare/", views.compare, name="compare"),
    path("bots/<int:bot_id>/challenges/", views.of_bot, name="bot-challenges"),
    path("challenges/<int:challenge_id>/", views.challenge, name="challenge"),
    path("challenges/<int:challenge_id>/stop/", views.stop, name="stop-challenge"),
]
