"""Earlier releases made up a time for a submission whose download gave none, or a late one."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import migrations

LOADED = re.compile(r"loaded the submission of .*, as (?P<bot>.+) v(?P<number>\d+)", re.DOTALL)
MOMENT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC")
LONGEST_LOAD = timedelta(hours=1)


def spelled(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if moment else ""


def record_loaded_submissions(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("bots", "Version").objects.select_related("bot", "uploaded_by")
    for contest in apps.get_model("contests", "Contest").objects.all():
        acts = list(contest.acts.order_by("pk"))
        # Every deadline, due time and extension that it has ever had.
        terms = {moment for act in acts for moment in MOMENT.findall(act.what)}
        extensions = contest.registrations.values_list("extension", flat=True)
        terms.update(map(spelled, [contest.deadline, contest.due, *extensions]))
        loads: dict[tuple[str, str, int], list[datetime]] = {}
        for act in acts:
            if found := LOADED.fullmatch(act.what):
                for known_by in (("who", act.who), ("bot", found["bot"])):
                    loads.setdefault((*known_by, int(found["number"])), []).append(act.at)

        for version in versions.filter(bot__owner__registration__contest=contest) if loads else ():
            members = contest.members.filter(registration__team=version.bot.owner_id)
            loader, arrived = version.uploaded_by, version.uploaded
            known_by = ("who", loader.username) if loader else ("bot", version.bot.name)
            moments = loads.get((*known_by, version.number))
            if not moments or (loader and members.filter(user=loader).exists()):
                continue
            # It got one of the terms, a second more than that, or the time of its loading.
            is_made_up = terms & {spelled(arrived), spelled(arrived - timedelta(seconds=1))} or (
                arrived.microsecond
                and any(timedelta() <= moment - arrived < LONGEST_LOAD for moment in moments)
            )
            contest.submissions.create(
                version=version,
                member=members.order_by("pk").first(),
                loaded=moments[-1],
                stated=None,
                timing="assumed" if is_made_up else "timed",
            )


class Migration(migrations.Migration):
    dependencies = [("contests", "0010_submissions")]

    operations = [migrations.RunPython(record_loaded_submissions, migrations.RunPython.noop)]
