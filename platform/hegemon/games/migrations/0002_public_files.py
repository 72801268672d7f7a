from django.apps.registry import Apps
from django.db import migrations, models


def mark_stored_folders(apps: Apps, schema_editor: object) -> None:
    folders = apps.get_model("games", "GameVersion").objects.filter(bundled="")
    folders.update(predates_public_files=True)
    house = apps.get_model("bots", "Bot").objects.filter(
        owner=None, game__in=folders.values("game")
    )
    house.exclude(name__in=["house:random", "house:mcts"]).update(source_is_public=False)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial"), ("bots", "0005_packages")]

    operations = [
        migrations.AddField(
            model_name="gameversion",
            name="minor_fault",
            field=models.TextField(blank=True, help_text="The first that stopped no game."),
        ),
        migrations.AddField(
            model_name="gameversion",
            name="predates_public_files",
            field=models.BooleanField(
                default=False,
                help_text="Its bots keep all of data/, and its chance is not examined.",
            ),
        ),
        migrations.RunPython(mark_stored_folders, migrations.RunPython.noop),
    ]
