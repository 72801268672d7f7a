from django.urls import path

from . import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("metrics", views.metrics, name="metrics"),
    path("status/", views.status, name="status"),
    path("status/retry/", views.retry, name="retry"),
    path("status/retry/<slug:kind>/<int:number>/", views.retry, name="retry"),
]
