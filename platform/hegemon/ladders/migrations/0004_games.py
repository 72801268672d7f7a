import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
        ("ladders", "0003_repeated_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="game_errors_in_a_row",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="ladder",
            name="game_version",
            field=models.ForeignKey(
                default=1,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ladders",
                to="games.gameversion",
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="ladder",
            name="options",
            field=models.JSONField(
                blank=True, default=dict, help_text="The game's, as a JSON object."
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="paused_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="ladder",
            name="retired",
            field=models.BooleanField(
                default=False,
                editable=False,
                help_text="The rules have changed, so its table is final.",
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="tallies",
            field=models.JSONField(blank=True, default=dict, help_text="See rankings/tallies.py."),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="game",
            field=models.CharField(default="civ", editable=False, max_length=80),
        ),
    ]
