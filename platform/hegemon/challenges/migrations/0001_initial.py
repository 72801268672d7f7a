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
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "is_comparison",
                    models.BooleanField(
                        default=False, help_text="It stops as soon as the answer is clear."
                    ),
                ),
                (
                    "requested",
                    models.BooleanField(
                        default=True, help_text="By an owner, and not by a contest."
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="Of its deals; if empty, fresh ones.",
                        max_length=64,
                    ),
                ),
                ("most_deals", models.PositiveIntegerField()),
                (
                    "scores",
                    models.JSONField(
                        default=list, help_text="The challenger's, by deal and then by game."
                    ),
                ),
                ("forfeits", models.PositiveIntegerField(default=0, help_text="The challenger's.")),
                ("opponent_forfeits", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "challenger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="challenges",
                        to="bots.version",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ladders.ladder",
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
                (
                    "series",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="matches.series"
                    ),
                ),
            ],
        ),
    ]
