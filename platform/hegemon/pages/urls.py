from django.urls import path

from . import views

urlpatterns = [
    path("", views.home, name="home"),
    path("first-bot/", views.first_bot, name="first-bot"),
    path("download/<slug:language>-bot.zip", views.starter, name="starter"),
    path("download/<str:name>", views.wheel, name="wheel"),
]
