import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ladder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "is_open",
                    models.BooleanField(
                        default=False, help_text="Any bot outside a contest may enter."
                    ),
                ),
                ("game", models.CharField(default="civ", editable=False, max_length=20)),
                (
                    "players",
                    models.PositiveSmallIntegerField(choices=[(2, 2), (3, 3), (4, 4)], default=2),
                ),
                (
                    "move_ms",
                    models.PositiveIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60000),
                        ],
                    ),
                ),
                (
                    "bank_ms",
                    models.PositiveIntegerField(
                        default=5000, validators=[django.core.validators.MaxValueValidator(600000)]
                    ),
                ),
                (
                    "memory_mib",
                    models.PositiveIntegerField(
                        default=256,
                        validators=[
                            django.core.validators.MinValueValidator(64),
                            django.core.validators.MaxValueValidator(16384),
                        ],
                    ),
                ),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                ("rated_revision", models.BigIntegerField(default=0, editable=False)),
                ("rated_at", models.DateTimeField(editable=False, null=True)),
                (
                    "rate_after",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("settled", models.BooleanField(default=False, editable=False)),
                (
                    "paired_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("bots", models.ManyToManyField(blank=True, related_name="ladders", to="bots.bot")),
            ],
            options={
                "ordering": ["players", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("games", models.BigIntegerField(default=0)),
                ("forfeits", models.BigIntegerField(default=0)),
                ("comparisons", models.BigIntegerField(default=0)),
                ("half_points", models.BigIntegerField(default=0)),
                (
                    "seconds",
                    models.FloatField(default=0, help_text="Its own time, in all its games."),
                ),
                (
                    "tallies",
                    models.JSONField(blank=True, default=dict, help_text="See ladders/tallies.py."),
                ),
                (
                    "recent_forfeits",
                    models.CharField(blank=True, help_text="1 or 0 for each game.", max_length=40),
                ),
                (
                    "rest_reason",
                    models.TextField(blank=True, help_text="While set, it is not paired."),
                ),
                (
                    "predecessor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="bots.version",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="ladders.ladder",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="PairTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.BigIntegerField()),
                ("second", models.BigIntegerField()),
                ("stake", models.BigIntegerField(default=0)),
                ("won", models.BigIntegerField(default=0)),
                ("stake_squared", models.BigIntegerField(default=0)),
                ("stake_times_won", models.BigIntegerField(default=0)),
                ("won_squared", models.BigIntegerField(default=0)),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pair_totals",
                        to="ladders.ladder",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rank",
                    models.PositiveIntegerField(
                        help_text="Empty once the version is retired.", null=True
                    ),
                ),
                ("elo", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("games", models.BigIntegerField()),
                (
                    "frozen",
                    models.BooleanField(
                        default=False, help_text="A copy, shown while a table is frozen."
                    ),
                ),
                ("deviation", models.FloatField()),
                ("score", models.FloatField(null=True)),
                ("forfeit_rate", models.FloatField(null=True)),
                ("level_with_above", models.BooleanField(default=False)),
                (
                    "earlier_rank",
                    models.PositiveIntegerField(
                        help_text="Its bot's, as the day began.", null=True
                    ),
                ),
                (
                    "charted_games",
                    models.BigIntegerField(default=0, help_text="As of its last RatingPoint."),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="ladders.entry",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="ladders.ladder",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RatingPoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rank",
                    models.PositiveIntegerField(
                        help_text="Empty once the version is retired.", null=True
                    ),
                ),
                ("elo", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("games", models.BigIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="history",
                        to="ladders.entry",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("ladder", "version"), name="one_entry"),
        ),
        migrations.AddIndex(
            model_name="pairtotal",
            index=models.Index(fields=["ladder", "second"], name="totals_by_second"),
        ),
        migrations.AddConstraint(
            model_name="pairtotal",
            constraint=models.UniqueConstraint(
                fields=("ladder", "first", "second"), name="one_total_a_pair"
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["ladder", "frozen", "rank"], name="ratings_by_rank"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("entry", "frozen"), name="one_rating"),
        ),
    ]
