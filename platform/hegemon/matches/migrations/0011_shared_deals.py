from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_public_files"),
        ("ladders", "0007_shared_deals"),
        ("matches", "0010_failed_after"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("case__isnull", False)),
                fields=["ladder", "case"],
                name="matches_by_case",
            ),
        ),
    ]
