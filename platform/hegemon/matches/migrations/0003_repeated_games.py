from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0003_repeated_games"),
        ("matches", "0002_fair_shares"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="fingerprint",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Shared by games that repeat each other. Empty if the deal mattered.",
                max_length=24,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("fingerprint__gt", "")),
                fields=["ladder", "fingerprint"],
                name="games_by_fingerprint",
            ),
        ),
    ]
