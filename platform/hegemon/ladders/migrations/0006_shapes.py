import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0005_idle"),
    ]

    operations = [
        migrations.RenameField(
            model_name="rating",
            old_name="elo",
            new_name="value",
        ),
        migrations.RenameField(
            model_name="ratingpoint",
            old_name="elo",
            new_name="value",
        ),
        migrations.AddField(
            model_name="entry",
            name="first_case",
            field=models.BigIntegerField(default=0, help_text="Its author may know earlier ones."),
        ),
        migrations.AddField(
            model_name="entry",
            name="points",
            field=models.FloatField(default=0, help_text="The sum of those scores."),
        ),
        migrations.AddField(
            model_name="entry",
            name="scored",
            field=models.BigIntegerField(
                default=0, help_text="Games that it played out, with a score."
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="cases_opened",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="ladder",
            name="score_range",
            field=models.JSONField(
                default=list, editable=False, help_text="The lowest and the highest in its totals."
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="secret",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="ladder",
            name="stored_shape",
            field=models.JSONField(
                editable=False,
                help_text="If empty, each seat is a side, ranked by wins.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="pairtotal",
            name="margins",
            field=models.JSONField(
                help_text="`MarginRow.sums`, if it is ranked by score.", null=True
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="mean",
            field=models.FloatField(
                help_text="Of the game's own scores, if it keeps any.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="players",
            field=models.PositiveSmallIntegerField(
                choices=[(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8)], default=2
            ),
        ),
        migrations.CreateModel(
            name="CaseScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.BigIntegerField()),
                ("case", models.BigIntegerField()),
                ("points", models.FloatField(help_text="Empty if it forfeited.", null=True)),
                ("game", models.BigIntegerField()),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="case_scores",
                        to="ladders.ladder",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("ladder", "version", "case"), name="one_score_a_case"
                    )
                ],
            },
        ),
    ]
