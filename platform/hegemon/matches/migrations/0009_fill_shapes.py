from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Subquery, Sum


def copy_table_sizes(apps: Any, schema_editor: Any) -> None:
    for app, model in ("challenges", "Challenge"), ("tournaments", "Tournament"):
        owners = apps.get_model(app, model).objects
        size = owners.filter(series=OuterRef("pk")).values("ladder__players")
        its_series = apps.get_model("matches", "Series").objects
        its_series.filter(pk__in=owners.values("series")).update(players=Subquery(size))


def add_up_points(apps: Any, schema_editor: Any) -> None:
    seats = apps.get_model("matches", "Seat").objects.filter(
        game__match__revision__isnull=False, points__isnull=False, forfeit="", repeat=False
    )
    totals = seats.values_list("game__ladder", "version").annotate(Count("pk"), Sum("points"))
    for ladder, version, scored, points in list(totals):
        entry = apps.get_model("ladders", "Entry").objects.filter(ladder=ladder, version=version)
        entry.update(scored=scored, points=points)
        ratings = apps.get_model("ladders", "Rating").objects
        ratings.filter(entry__in=entry, frozen=False).update(mean=points / scored)


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0005_shapes"),
        ("ladders", "0006_shapes"),
        ("matches", "0008_shapes"),
    ]

    operations = [migrations.RunPython(copy_table_sizes), migrations.RunPython(add_up_points)]
