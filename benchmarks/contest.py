"""A contest of 60 entries, some broken, with a worker killed midway, to an archive that verifies.

Run it with `python -m benchmarks.contest`. The site, its workers and the bots are real processes.
This one plays the organiser and the entrants, in the site's database. It exits with 1 if a broken
bot is let in, a game is lost or played twice, or the archive does not verify.
"""

import argparse
import os
import tempfile
from pathlib import Path

import django

from tests.site import Site

from .ratios import print_head


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=60, help="10 or more")
    parser.add_argument("--format", default="swiss", choices=["round-robin", "swiss", "knockout"])
    parser.add_argument("--deals", type=int, default=2)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--sandbox", default="local", choices=["local", "docker"])
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the site")
    flags = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="hegemon-contest-") as scratch:
        settings = {"WORKERS": flags.workers, "SANDBOX": flags.sandbox, "ALLOW_UNCONFINED": 1}
        with Site((flags.keep or Path(scratch)).absolute(), **settings) as site:
            server = site.serve()
            os.environ.clear()
            os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="hegemon.settings")
            django.setup()
            from .contest_acts import hold_contest  # models need Django to be set up

            print_head("Measure", "Result")
            acts = hold_contest(site, server.pid, flags.entries, flags.format, flags.deals)
            for measure, result in acts:
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
