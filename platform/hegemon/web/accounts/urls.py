from django.urls import include, path

from . import views

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/profile/", views.edit_profile, name="edit-profile"),
    path("account/delete/", views.delete, name="delete-account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("@<str:username>/", views.profile, name="profile"),
    path("accounts/", include("allauth.urls")),
    path("setup/<str:secret>/", views.setup, name="setup"),
]
