import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("worker", "Worker"), ("scheduler", "Scheduler")], max_length=9
                    ),
                ),
                ("started", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "note",
                    models.TextField(
                        blank=True, help_text="Which sandbox it uses, or why it has none."
                    ),
                ),
                (
                    "confined",
                    models.BooleanField(
                        help_text="Unknown until its sandbox is chosen.", null=True
                    ),
                ),
                (
                    "least_trust",
                    models.SmallIntegerField(
                        choices=[(0, "Anyone"), (1, "Staff"), (2, "House")],
                        help_text="Empty while it can run nothing.",
                        null=True,
                    ),
                ),
            ],
        ),
    ]
