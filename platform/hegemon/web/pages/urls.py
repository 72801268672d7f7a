from django.urls import path

from . import views

urlpatterns = [
    path("", views.home, name="home"),
    path("first-bot/", views.first_bot, name="first-bot"),
    path("rules/", views.rules, name="rules"),
    path("manual/", views.manual_index, name="manual"),
    path("manual/<slug:name>/", views.manual_page, name="manual-page"),
    path("download/<slug:language>-bot.zip", views.starter, name="starter"),
    path("download/<str:name>", views.wheel, name="wheel"),
]
