from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0003_fill_personal_extensions"),
    ]

    operations = [
        migrations.AddField(
            model_name="milestone",
            name="mean_score",
            field=models.FloatField(
                blank=True,
                help_text="By the game's own count. It takes the place of `percent`.",
                null=True,
            ),
        ),
    ]
