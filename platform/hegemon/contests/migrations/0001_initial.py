import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import hegemon.contests.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("bots", "0001_initial"),
        ("challenges", "0001_initial"),
        ("ladders", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Contest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                ("page", models.TextField(blank=True, help_text="In Markdown.", max_length=100000)),
                ("languages", models.JSONField(default=list, help_text="Names of runtimes.")),
                (
                    "upload_mib",
                    models.PositiveIntegerField(
                        validators=[django.core.validators.MinValueValidator(1)]
                    ),
                ),
                (
                    "team_size",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                ("is_private", models.BooleanField(default=True)),
                (
                    "invitation",
                    models.CharField(
                        blank=True,
                        default=hegemon.contests.models.new_code,
                        help_text="Empty if only the roster may join.",
                        max_length=30,
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(default="UTC", help_text="Of its downloads.", max_length=60),
                ),
                ("opens", models.DateTimeField()),
                ("deadline", models.DateTimeField()),
                (
                    "freezes",
                    models.DateTimeField(
                        blank=True, help_text="Emptied to lift the freeze.", null=True
                    ),
                ),
                ("has_frozen_table", models.BooleanField(default=False, editable=False)),
                (
                    "secret",
                    models.CharField(
                        default=hegemon.contests.models.new_secret_hex,
                        editable=False,
                        max_length=64,
                    ),
                ),
                (
                    "concluded",
                    models.BooleanField(
                        default=False, help_text="The secret and its deals are public."
                    ),
                ),
                (
                    "ladder",
                    models.OneToOneField(
                        help_text="For practice. It holds the table size, the clock and the memory limit.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="practice_for",
                        to="ladders.ladder",
                    ),
                ),
                (
                    "organisers",
                    models.ManyToManyField(
                        related_name="organised_contests", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-deadline", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.CharField(max_length=150)),
                ("what", models.TextField()),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acts",
                        to="contests.contest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenTotals",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entries", models.JSONField(help_text="Some fields of each entry, by its id.")),
                ("pairs", models.JSONField()),
                (
                    "contest",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="frozen_totals",
                        to="contests.contest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Milestone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "percent",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "deals",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="milestones",
                        to="contests.contest",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Registration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "invitation",
                    models.CharField(
                        default=hegemon.contests.models.new_code, max_length=30, unique=True
                    ),
                ),
                ("extension", models.DateTimeField(blank=True, null=True)),
                (
                    "disqualified",
                    models.CharField(blank=True, help_text="The reason.", max_length=300),
                ),
                (
                    "chosen",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means the latest version that passed.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="chosen_by",
                        to="bots.version",
                    ),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="registrations",
                        to="contests.contest",
                    ),
                ),
                (
                    "team",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="registration",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_grade", models.BooleanField()),
                (
                    "challenge",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="measurement",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
                (
                    "milestone",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="measurements",
                        to="contests.milestone",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("milestone", "version", "is_grade"), name="one_measurement"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "invitation",
                    models.CharField(
                        default=hegemon.contests.models.new_code, max_length=30, unique=True
                    ),
                ),
                (
                    "made_account",
                    models.BooleanField(
                        default=False,
                        help_text="By their personal link, so organisers may reset the password.",
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("student_id", models.TextField(blank=True)),
                ("email", models.TextField(blank=True)),
                ("username", models.TextField(blank=True, help_text="As the roster suggests it.")),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="contests.contest",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "registration",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="members",
                        to="contests.registration",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("contest", "user"), name="one_membership")
                ],
            },
        ),
    ]
