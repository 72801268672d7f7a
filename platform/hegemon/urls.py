from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from hegemon.api import api

admin.site.site_header = admin.site.site_title = "Hegemon admin"
# The admin's own log-in form has no rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

handler500 = "hegemon.operations.views.server_error"

urlpatterns = [
    path("", include("hegemon.pages.urls")),
    path("", include("hegemon.accounts.urls")),
    path("", include("hegemon.bots.urls")),
    path("", include("hegemon.ladders.urls")),
    path("", include("hegemon.matches.urls")),
    path("", include("hegemon.challenges.urls")),
    path("", include("hegemon.contests.urls")),
    path("", include("hegemon.tournaments.urls")),
    path("", include("hegemon.operations.urls")),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
