from django.urls import path

from . import uploading, views

urlpatterns = [
    path("game-uploads/", uploading.upload, name="upload-game"),
    path("game-uploads/<int:number>/", uploading.uploaded, name="game-upload"),
    path("game/<str:name>/", views.hosted_game, name="hosted-game"),
    path("game/<str:name>/folder.zip", views.folder, name="game-folder"),
]
