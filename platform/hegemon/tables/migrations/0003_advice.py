from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0002_idle_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="advice",
            field=models.TextField(blank=True, help_text="From a review, for the first move."),
        ),
    ]
