import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("withdrawn", models.BooleanField(default=False)),
                ("source_is_public", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for a house bot.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bots",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "source",
                    models.FileField(
                        blank=True, help_text="A zip of the cleaned bundle.", upload_to=""
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("runtime", models.CharField(max_length=20)),
                (
                    "notes",
                    models.JSONField(blank=True, default=list, help_text="What unpacking tidied."),
                ),
                (
                    "trust",
                    models.SmallIntegerField(
                        choices=[(0, "Anyone"), (1, "Staff"), (2, "House")], default=0
                    ),
                ),
                ("uploaded", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                        ],
                        default="checking",
                        max_length=8,
                    ),
                ),
                ("passed_sizes", models.JSONField(blank=True, default=list)),
                (
                    "failure",
                    models.JSONField(blank=True, help_text="The latest check's report.", null=True),
                ),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="bots.bot",
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Check",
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
                (
                    "playing_at",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="The table size being tried. Empty until it is built.",
                        null=True,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="bot",
            name="current",
            field=models.OneToOneField(
                blank=True,
                help_text="The version that plays.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bots.version",
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("bot", "number"), name="one_number_a_bot"),
        ),
        migrations.AddIndex(
            model_name="check",
            index=models.Index(fields=["status", "priority", "id"], name="check_queue"),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                fields=("owner", "name"), name="one_name_for_each_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("owner", None)), fields=("name",), name="one_name_in_the_house"
            ),
        ),
    ]
