from collections import Counter
from itertools import combinations

from django.apps.registry import Apps
from django.db import migrations, models


def count_extra_meetings(apps: Apps, schema_editor: object) -> None:
    counted = apps.get_model("matches", "Match").objects.filter(
        is_rated=True, revision__isnull=False, ladder__players__gt=2
    )
    extra = Counter[tuple[int, int, int]]()
    for ladder, slots in counted.values_list("ladder", "slots").iterator():
        seats = Counter(slots)
        for first, second in combinations(sorted(seats), 2):
            if beyond_one := seats[first] * seats[second] - 1:
                extra[ladder, first, second] += beyond_one * len(slots)
    totals = apps.get_model("ladders", "PairTotal").objects
    for (ladder, first, second), count in extra.items():
        totals.filter(ladder=ladder, first=first, second=second).update(extra_meetings=count)


class Migration(migrations.Migration):
    dependencies = [("ladders", "0001_initial"), ("matches", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="pairtotal",
            name="extra_meetings",
            field=models.BigIntegerField(
                default=0, help_text="Those beyond one a game, when a version had several seats."
            ),
        ),
        migrations.RunPython(count_extra_meetings, migrations.RunPython.noop),
    ]
