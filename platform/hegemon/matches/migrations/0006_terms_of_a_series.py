from typing import Any

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

TERMS = ("game_version_id", "options", "move_ms", "bank_ms", "memory_mib")


def fix_the_terms(apps: Any, schema_editor: Any) -> None:
    """A series took from its ladder whatever it had not fixed."""
    all_series = apps.get_model("matches", "Series").objects
    for app, model in ("challenges", "Challenge"), ("tournaments", "Tournament"):
        owners = apps.get_model(app, model).objects
        columns = ("series", "series__fixed_limits", *(f"ladder__{name}" for name in TERMS))
        for series, fixed, *ladders in list(owners.values_list(*columns)):
            all_series.filter(pk=series).update(**dict(zip(TERMS, ladders, strict=True)) | fixed)


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0003_games"),
        ("ladders", "0004_games"),
        ("matches", "0005_index_of_games"),
        ("tournaments", "0002_awaits_adoption"),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="game_version",
            field=models.ForeignKey(
                db_index=False,
                default=1,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.gameversion",
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="series",
            name="dealing",
            field=models.CharField(default="paired", max_length=10),
        ),
        migrations.AddField(
            model_name="series",
            name="options",
            field=models.JSONField(
                blank=True, default=dict, help_text="The game's, as a JSON object."
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="move_ms",
            field=models.PositiveIntegerField(
                default=100,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(60000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="bank_ms",
            field=models.PositiveIntegerField(
                default=5000, validators=[django.core.validators.MaxValueValidator(600000)]
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="memory_mib",
            field=models.PositiveIntegerField(
                default=256,
                validators=[
                    django.core.validators.MinValueValidator(64),
                    django.core.validators.MaxValueValidator(16384),
                ],
            ),
        ),
        migrations.RunPython(fix_the_terms),
    ]
