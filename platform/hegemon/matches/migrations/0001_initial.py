import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("ladders", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=9,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Check"), (1, "Debut"), (2, "Normal")], default=2
                    ),
                ),
                (
                    "trust",
                    models.SmallIntegerField(
                        choices=[(0, "Anyone"), (1, "Staff"), (2, "House")], default=0
                    ),
                ),
                ("attempt", models.IntegerField(default=0)),
                (
                    "strikes",
                    models.IntegerField(default=0, help_text="Attempts that the platform spoiled."),
                ),
                ("worker", models.CharField(blank=True, max_length=100)),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished", models.DateTimeField(blank=True, null=True)),
                ("slots", models.JSONField(help_text="Version ids, as seated in the first game.")),
                (
                    "names",
                    models.JSONField(
                        blank=True, default=list, help_text="If not the versions' own."
                    ),
                ),
                ("secret", models.CharField(editable=False, max_length=64)),
                (
                    "batch",
                    models.BigIntegerField(
                        help_text="Shared by matches that one worker should play."
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        blank=True, help_text="Within its series.", null=True
                    ),
                ),
                ("is_rated", models.BooleanField(default=True)),
                (
                    "uncounted",
                    models.BooleanField(default=False, help_text="Not yet in the ladder's totals."),
                ),
                (
                    "revision",
                    models.BigIntegerField(blank=True, help_text="That counted it.", null=True),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        help_text="Sets the clock and the limits, and who may watch.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="matches",
                        to="ladders.ladder",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rotation", models.PositiveSmallIntegerField()),
                ("finished", models.DateTimeField()),
                ("ending", models.CharField(max_length=20)),
                ("moves", models.PositiveIntegerField()),
                ("replay", models.FileField(help_text="Gzipped.", upload_to="")),
                ("concealed", models.BooleanField(default=False, help_text="As its series is.")),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games",
                        to="ladders.ladder",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "repeat",
                    models.BooleanField(
                        default=False,
                        help_text="The same bot has another seat here, which stands for both.",
                    ),
                ),
                ("rank", models.PositiveSmallIntegerField()),
                ("score", models.FloatField()),
                ("moves", models.PositiveIntegerField()),
                (
                    "ms",
                    models.FloatField(
                        help_text="The time that it took, that of a forfeit included."
                    ),
                ),
                ("habits", models.JSONField(blank=True, default=dict)),
                ("forfeit", models.CharField(blank=True, max_length=10)),
                ("failure", models.JSONField(blank=True, null=True)),
                (
                    "log",
                    models.FileField(
                        blank=True,
                        help_text="Gzipped JSON. Empty if it wrote nothing.",
                        upload_to="",
                    ),
                ),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="bots.bot",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="matches.game",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="bots.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("over", models.BooleanField(db_index=True, default=False)),
                (
                    "concealed",
                    models.BooleanField(
                        default=False, help_text="Others will play the same deals."
                    ),
                ),
                (
                    "fixed_limits",
                    models.JSONField(
                        blank=True, default=dict, help_text="Its ladder's, safe from later edits."
                    ),
                ),
                (
                    "versions",
                    models.ManyToManyField(
                        help_text="Their source is kept until it is over.",
                        related_name="series",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "series",
            },
        ),
        migrations.AddField(
            model_name="match",
            name="series",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matches",
                to="matches.series",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["ladder", "id"], name="games_by_ladder"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("match", "rotation"), name="one_rotation"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "game"], name="seats_by_bot"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["version", "game"], name="seats_by_version"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("forfeit", ""), _negated=True),
                fields=["bot", "game"],
                name="forfeits_by_bot",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("log", ""), _negated=True),
                fields=["game"],
                name="seats_with_logs",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_seat"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "priority", "id"], name="match_queue"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["ladder", "status"], name="matches_by_status"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["series", "status", "number"], name="matches_by_series"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["ladder", "revision", "id"], name="matches_by_revision"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("uncounted", True)), fields=["ladder", "id"], name="uncounted"
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("series", "number"), name="one_number"),
        ),
    ]
