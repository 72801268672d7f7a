from django.db import migrations


class Migration(migrations.Migration):
    """By itself, as PostgreSQL alters no table whose keys its transaction has just changed."""

    dependencies = [("matches", "0006_terms_of_a_series")]

    operations = [migrations.RemoveField(model_name="series", name="fixed_limits")]
