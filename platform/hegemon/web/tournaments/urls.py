from django.urls import path

from . import organiser_views, views

_ONE = "tournaments/<int:tournament_id>"
_ENTRY = f"{_ONE}/entries/<int:version_id>"

urlpatterns = [
    path("tournaments/", views.tournaments, name="tournaments"),
    path("tournaments/new/", organiser_views.new, name="new-tournament"),
    path("tournaments/new/estimate/", organiser_views.estimate, name="estimate-tournament"),
    path(f"{_ONE}/", views.tournament, name="tournament"),
    path(f"{_ONE}/plan/", views.plan, name="tournament-plan"),
    path(f"{_ONE}/cross-table/", views.cross_table, name="tournament-cross-table"),
    path(f"{_ONE}/games/", views.games, name="tournament-games"),
    path(f"{_ONE}/standings.csv", views.standings_csv, name="tournament-standings"),
    path(f"{_ONE}/archive.zip", views.archive, name="tournament-archive"),
    path(f"{_ENTRY}/", views.entry, name="tournament-entry"),
    path(f"{_ENTRY}/disqualify/", organiser_views.disqualify, name="disqualify-entry"),
    path(f"{_ENTRY}/reinstate/", organiser_views.reinstate, name="reinstate-entry"),
    *(
        path(
            f"{_ONE}/{action}/", organiser_views.control, {"action": action}, f"{action}-tournament"
        )
        for action in organiser_views.CONTROLS
    ),
]
