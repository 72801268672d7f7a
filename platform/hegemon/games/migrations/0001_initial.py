import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def host_civ(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Until now every site played CIV. Other apps' migrations point their rows at version 1."""
    if any(apps.get_model(name).objects.exists() for name in ("bots.Bot", "ladders.Ladder")):
        # Its title and its other words are filled in at every start.
        game = apps.get_model("games.HostedGame").objects.create(name="civ", title="CIV")
        game.latest = game.versions.create(number=1, bundled="civ", anchor="tactician")
        game.save()


class Migration(migrations.Migration):
    initial = True

    dependencies = [("bots", "0001_initial"), ("ladders", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="GameVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "season",
                    models.PositiveIntegerField(
                        default=1,
                        help_text="Versions of one season share ratings and house bots.",
                    ),
                ),
                (
                    "bundled",
                    models.CharField(
                        blank=True, help_text="Its name, if it comes with Hegemon.", max_length=80
                    ),
                ),
                (
                    "file",
                    models.FileField(
                        blank=True, help_text="Otherwise a zip of its folder.", upload_to=""
                    ),
                ),
                (
                    "digest",
                    models.CharField(blank=True, help_text="Of all its files.", max_length=64),
                ),
                (
                    "rules_digest",
                    models.CharField(blank=True, help_text="Of those with rules.", max_length=64),
                ),
                (
                    "options",
                    models.JSONField(
                        blank=True, default=dict, help_text="Those of the open ladders."
                    ),
                ),
                (
                    "anchor",
                    models.TextField(help_text="The house bot from which ratings are measured."),
                ),
                ("added", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.CreateModel(
            name="HostedGame",
            fields=[
                ("name", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("tagline", models.TextField(blank=True)),
                ("credit", models.TextField(blank=True)),
                ("added", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "latest",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.gameversion",
                    ),
                ),
            ],
            options={
                "ordering": ["added", "name"],
            },
        ),
        migrations.AddField(
            model_name="gameversion",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="versions",
                to="games.hostedgame",
            ),
        ),
        migrations.AddConstraint(
            model_name="gameversion",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_number_a_game"),
        ),
        migrations.RunPython(host_civ, migrations.RunPython.noop),
    ]
