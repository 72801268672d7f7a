from django.urls import path

from . import views

urlpatterns = [
    path("game/<str:name>/", views.hosted_game, name="hosted-game"),
    path("game/<str:name>/folder.zip", views.folder, name="game-folder"),
]
