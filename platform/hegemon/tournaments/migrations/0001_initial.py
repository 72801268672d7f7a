import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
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
                            ("draft", "Draft"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="draft",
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
                    "summary",
                    models.JSONField(blank=True, default=dict, help_text="What its page shows."),
                ),
                ("assess_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("started", models.DateTimeField(blank=True, null=True)),
                ("finished", models.DateTimeField(blank=True, null=True)),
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
    ]
