from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0004_results"),
    ]

    operations = [
        migrations.AlterField(
            model_name="challenge",
            name="results",
            field=models.JSONField(default=list, help_text="Each counted deal's `GameResult`s."),
        ),
    ]
