from itertools import groupby
from typing import Any

from django.db import migrations, models


def read_the_games(apps: Any, schema_editor: Any) -> None:
    """Each game becomes its ranks, forfeits and points by slot, and its fingerprint."""
    challenges = apps.get_model("challenges", "Challenge").objects
    seats = apps.get_model("matches", "Seat").objects
    for pk in list(challenges.values_list("pk", flat=True)):
        series, scores = challenges.values_list("series", "scores").get(pk=pk)
        counted = seats.filter(game__match__series=series, game__match__number__lt=len(scores))
        rows = counted.values_list(
            *("game__match__number", "game__rotation", "game__fingerprint"),
            *("number", "rank", "forfeit", "points"),
        )
        matches: dict[int, list[object]] = {}
        for (match, shift, fingerprint), table in groupby(sorted(rows), lambda row: row[:3]):
            by_seat = [(rank, bool(forfeit), points) for *_, rank, forfeit, points in table]
            by_slot = by_seat[-shift:] + by_seat[:-shift]
            matches.setdefault(match, []).append([*zip(*by_slot, strict=True), fingerprint])
        challenges.filter(pk=pk).update(results=list(matches.values()))


class Migration(migrations.Migration):
    dependencies = [("challenges", "0003_games"), ("matches", "0005_index_of_games")]

    operations = [
        migrations.AddField(
            model_name="challenge",
            name="results",
            field=models.JSONField(default=list, help_text="Each counted match's `GameResult`s."),
        ),
        migrations.RunPython(read_the_games),
        migrations.RemoveField(model_name="challenge", name="scores"),
        migrations.RemoveField(model_name="challenge", name="fingerprints"),
        migrations.RemoveField(model_name="challenge", name="points"),
        migrations.RemoveField(model_name="challenge", name="forfeits"),
        migrations.RemoveField(model_name="challenge", name="opponent_forfeits"),
    ]
