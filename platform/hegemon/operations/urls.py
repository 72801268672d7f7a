from django.urls import path

from . import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("metrics", views.metrics, name="metrics"),
    path("status/", views.status, name="status"),
    path("status/checks/retry/", views.retry_checks, name="retry-checks"),
    path("status/checks/<int:pk>/retry/", views.retry_checks, name="retry-checks"),
    path("status/matches/retry/", views.retry_matches, name="retry-matches"),
    path("status/matches/<int:pk>/retry/", views.retry_matches, name="retry-matches"),
]
