from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from hegemon.api import api

admin.site.site_header = admin.site.site_title = "Hegemon admin"
# The admin's own log-in form has no rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

handler500 = "hegemon.web.operations.views.server_error"

urlpatterns = [
    path("", include("hegemon.web.pages.urls")),
    path("", include("hegemon.web.accounts.urls")),
    path("", include("hegemon.web.games.urls")),
    path("", include("hegemon.web.bots.urls")),
    path("", include("hegemon.web.ladders.urls")),
    path("", include("hegemon.web.matches.urls")),
    path("", include("hegemon.web.tables.urls")),
    path("", include("hegemon.web.reviews.urls")),
    path("", include("hegemon.web.challenges.urls")),
    path("", include("hegemon.web.contests.urls")),
    path("", include("hegemon.web.tournaments.urls")),
    path("", include("hegemon.web.operations.urls")),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
