from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_fair_shares"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="becomes_current",
            field=models.BooleanField(db_default=True, default=True, editable=False),
        ),
        migrations.AddField(
            model_name="version",
            name="ends_withdrawal",
            field=models.BooleanField(db_default=True, default=True, editable=False),
        ),
    ]
