import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
        ("matches", "0003_repeated_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="game_version",
            field=models.ForeignKey(
                db_index=False,
                default=1,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.gameversion",
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="seat",
            name="points",
            field=models.FloatField(help_text="The game's own score, if it keeps one.", null=True),
        ),
    ]
