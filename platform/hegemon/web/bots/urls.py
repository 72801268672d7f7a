from django.urls import URLPattern, URLResolver, include, path

from hegemon.web.bots.views import bots, controls, uploading, versions

_of_a_version = [
    path("", versions.version, name="version"),
    path("source/", versions.source, name="browse-source"),
    path("source.zip", versions.source_zip, name="source"),
    path("play/", controls.play_version, name="play-version"),
]
_of_a_bot: list[URLPattern | URLResolver] = [
    path("", bots.overview, name="bot"),
    path("games/", bots.games, name="bot-games"),
    path("replays.zip", bots.replays, name="bot-replays"),
    path("versions/", bots.versions, name="bot-versions"),
    path("settings/", controls.settings, name="bot-settings"),
    path("rename/", controls.rename, name="rename-bot"),
    path("withdraw/", controls.withdraw, name="withdraw"),
    path("enter/", controls.enter, name="enter"),
    path("ladders/", controls.choose_ladders, name="choose-ladders"),
    path("publish/", controls.publish, name="publish-source"),
    path("v<int:number>/", include(_of_a_version)),
]
urlpatterns = [
    path("bots/", bots.mine, name="my-bots"),
    path("bots/new/", uploading.upload, name="upload"),
    path("bots/<int:bot_id>/", include(_of_a_bot)),
]
