from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0002_extra_meetings"),
    ]

    operations = [
        migrations.AddField(
            model_name="pairtotal",
            name="repeats",
            field=models.BigIntegerField(
                default=0, help_text="See `Totals.pair_rows_with_repeats`."
            ),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="players",
            field=models.PositiveSmallIntegerField(
                choices=[(2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8)], default=2
            ),
        ),
        migrations.AddIndex(
            model_name="pairtotal",
            index=models.Index(
                condition=models.Q(("repeats__gt", 0)),
                fields=["ladder"],
                name="totals_with_repeats",
            ),
        ),
    ]
