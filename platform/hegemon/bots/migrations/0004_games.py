import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_sent_form"),
        ("bots", "0003_choices_during_a_check"),
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="bot",
            name="one_name_for_each_owner",
        ),
        migrations.RemoveConstraint(
            model_name="bot",
            name="one_name_in_the_house",
        ),
        migrations.AddField(
            model_name="bot",
            name="game",
            field=models.ForeignKey(
                default="civ",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bots",
                to="games.hostedgame",
            ),
        ),
        migrations.AddField(
            model_name="bot",
            name="season",
            field=models.PositiveIntegerField(
                default=1,
                editable=False,
                help_text="A house bot plays only the rules of its own season.",
            ),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                fields=("owner", "name", "game"), name="one_name_for_each_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("owner", None)),
                fields=("name", "game", "season"),
                name="one_name_in_the_house",
            ),
        ),
    ]
