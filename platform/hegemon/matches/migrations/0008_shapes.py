from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0007_no_fixed_limits"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="case",
            field=models.BigIntegerField(
                blank=True, help_text="Its deal, if others may play it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="stored_shape",
            field=models.JSONField(
                editable=False,
                help_text="If empty, each seat is a side, ranked by wins.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="defaults",
            field=models.JSONField(
                help_text="How often each miss led to a default action.", null=True
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="players",
            field=models.PositiveSmallIntegerField(
                choices=[(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8)], default=2
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="stored_shape",
            field=models.JSONField(
                editable=False,
                help_text="If empty, each seat is a side, ranked by wins.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="slots",
            field=models.JSONField(help_text="Version ids, by side in the first game."),
        ),
        migrations.AlterField(
            model_name="seat",
            name="score",
            field=models.FloatField(
                help_text="The share of the other sides that it beat, or 0 if none."
            ),
        ),
    ]
