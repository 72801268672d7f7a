"""A contest of 60 entries, some broken, with a worker killed midway, to an archive that verifies.

Run it with `python -m benchmarks.contest`. The site, its workers and the bots are real processes.
This one plays the organiser and the entrants, in the site's database. It exits with 1 if a broken
bot is let in, a game is lost or played twice, or the archive does not verify.
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django

from tests.servers import Postgres, Redis
from tests.site import Site

from .ratios import print_head


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=60, help="10 or more")
    parser.add_argument("--format", default="swiss", choices=["round-robin", "swiss", "knockout"])
    parser.add_argument("--deals", type=int, default=2)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--sandbox", default="local", choices=["local", "docker"])
    parser.add_argument("--celery", action="store_true", help="with Redis and PostgreSQL")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the site")
    flags = parser.parse_args()

    with ExitStack() as cleanup:
        site = _open_site(flags, cleanup)
        os.environ.clear()
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="hegemon.settings")
        django.setup()
        from .contest_acts import hold_contest  # models need Django to be set up

        print_head("Measure", "Result")
        for measure, result in hold_contest(site, flags.entries, flags.format, flags.deals):
            print(f"| {measure} | {result} |", flush=True)


def _open_site(flags: argparse.Namespace, cleanup: ExitStack) -> Site:
    enter = cleanup.enter_context
    folder = flags.keep or Path(enter(tempfile.TemporaryDirectory(prefix="hegemon-contest-")))
    settings = {"SANDBOX": flags.sandbox, "ALLOW_UNCONFINED": 1}
    if flags.celery:
        settings |= {"DATABASE_URL": enter(Postgres()).url(), "REDIS_URL": enter(Redis()).url}
    site: Site = enter(Site(folder.absolute(), **settings))
    site.serve("--workers", 0 if flags.celery else flags.workers)
    if flags.celery:
        site.start("worker", "--jobs", flags.workers)
    return site


if __name__ == "__main__":
    main()
