from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="challenge",
            name="fingerprints",
            field=models.JSONField(
                blank=True, default=list, help_text="Its games', arranged as the scores are."
            ),
        ),
    ]
