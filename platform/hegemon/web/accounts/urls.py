from django.urls import include, path, re_path

from . import university, views

_callback = re_path(
    r"^oidc/(?P<provider_id>[^/]+)/login/callback/",
    university.callback,
    name="openid_connect_callback",
)

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/profile/", views.edit_profile, name="edit-profile"),
    path("account/delete/", views.delete, name="delete-account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("@<str:username>/", views.profile, name="profile"),
    path("accounts/", include([_callback])),  # in place of allauth's own
    path("accounts/", include("allauth.urls")),
    path("setup/<str:secret>/", views.setup, name="setup"),
]
