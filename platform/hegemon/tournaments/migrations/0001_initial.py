import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("ladders", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "is_final",
                    models.BooleanField(
                        default=False, help_text="Over a contest's frozen entries."
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("announced", "Announced"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="announced",
                        max_length=9,
                    ),
                ),
                (
                    "plan_json",
                    models.JSONField(
                        help_text="An entry's id is its version's; a filler's, negated."
                    ),
                ),
                ("secret_hex", models.CharField(editable=False, max_length=64)),
                ("disqualifications_json", models.JSONField(blank=True, default=list)),
                (
                    "paces",
                    models.JSONField(
                        default=dict, help_text="Each version's expected seconds in a game."
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("started", models.DateTimeField(blank=True, null=True)),
                ("resumed", models.DateTimeField(blank=True, help_text="Or started.", null=True)),
                ("finished", models.DateTimeField(blank=True, null=True)),
                ("played", models.PositiveIntegerField(default=0, help_text="Matches.")),
                (
                    "expected",
                    models.PositiveIntegerField(
                        default=0, help_text="Matches, the played included."
                    ),
                ),
                (
                    "round",
                    models.PositiveIntegerField(default=0, help_text="The last that is drawn."),
                ),
                ("rounds", models.PositiveIntegerField(default=0)),
                ("bracket", models.JSONField(blank=True, default=list)),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="Counts reviews and rulings."),
                ),
                (
                    "reviewed",
                    models.PositiveIntegerField(
                        help_text="The matches that the table knows.", null=True
                    ),
                ),
                ("review_after", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ladder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tournaments",
                        to="ladders.ladder",
                    ),
                ),
                (
                    "series",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="matches.series"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(
                        default=0, help_text="Orders those of one rank, too."
                    ),
                ),
                ("rank", models.PositiveIntegerField(null=True)),
                ("score", models.FloatField(null=True)),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("close_in_words", models.CharField(blank=True, max_length=20)),
                ("tie_break", models.CharField(blank=True, max_length=20)),
                ("games", models.PositiveIntegerField(default=0)),
                ("forfeits", models.PositiveIntegerField(default=0)),
                ("disqualified", models.TextField(blank=True, help_text="The reason.")),
                (
                    "byes",
                    models.JSONField(
                        blank=True, default=list, help_text="The rounds that it sat out."
                    ),
                ),
                ("meetings_json", models.JSONField(blank=True, default=dict)),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="places",
                        to="bots.version",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="places",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("tournament", "version"), name="one_place")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "table",
                    models.JSONField(help_text="The plan's ids, as seated in the first game."),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairings",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("tournament", "number"), name="one_pairing")
                ],
            },
        ),
        migrations.CreateModel(
            name="Archive",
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
                ("file", models.FileField(blank=True, upload_to="")),
                ("size", models.BigIntegerField(default=0)),
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="archive",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["status", "priority", "id"], name="archive_queue")
                ],
            },
        ),
    ]
