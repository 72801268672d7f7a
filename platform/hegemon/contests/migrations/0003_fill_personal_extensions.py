from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def give_each_member_the_teams_extension(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for team in apps.get_model("contests", "Registration").objects.exclude(extension=None):
        team.members.update(extension=team.extension)


def find_first_names_of_teams(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The log tells what a roster's team was called before it renamed itself."""
    start = "renamed the team "
    for contest in apps.get_model("contests", "Contest").objects.all():
        acts = contest.acts.filter(what__startswith=start).order_by("-pk")
        renamings = [act.what.removeprefix(start) for act in acts]
        taken = set(contest.registrations.values_list("team__name", flat=True))
        for team in contest.registrations.filter(members__name__gt="").distinct():
            name = team.team.name
            for renaming in renamings:
                if renaming.endswith(f" to {name}"):
                    name = renaming.removesuffix(f" to {name}")
            if name not in taken:
                taken.add(name)
                team.roster_name = name
                team.save(update_fields=["roster_name"])


class Migration(migrations.Migration):
    dependencies = [("contests", "0002_personal_extensions")]

    operations = [
        migrations.RunPython(give_each_member_the_teams_extension, migrations.RunPython.noop),
        migrations.RunPython(find_first_names_of_teams, migrations.RunPython.noop),
    ]
