from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0002_repeated_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="challenge",
            name="points",
            field=models.JSONField(default=list, help_text="Its scores by the game's own count."),
        ),
    ]
