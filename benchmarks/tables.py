"""How long a visitor waits for a quick bot's answer, while the ladders keep the worker busy.

python -m benchmarks.tables [--sandbox docker] [--answers 30]

It asks as the page's script does, and times each from the visitor's move to the bot's.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import requests

from tests.servers import Postgres, Redis
from tests.site import Site
from tests.waiting import wait_until

from .ratios import print_head, row

_POLL_SECONDS = 0.06


def waits(site: Site) -> Iterator[float]:
    wait_until(lambda: site.query("SELECT 1 FROM matches_game LIMIT 1"), 600)
    [bot] = site.query("SELECT id FROM bots_bot WHERE name = 'house:greedy'")
    visitor = requests.Session()
    page = visitor.get(f"{site.url}/play/").text
    visitor.headers["X-CSRFToken"] = re.findall(r'csrfmiddlewaretoken" value="(\w+)', page)[0]
    while True:
        table = visitor.post(f"{site.url}/bots/{bot}/play/").url
        state, frames = visitor.get(f"{table}state/").json(), 0
        while state["turn"]:
            started, frames = time.monotonic(), state["since"] + len(state["frames"])
            answer = {"move": state["move"], "action": state["turn"]["choices"][0]["action"]}
            state = visitor.post(f"{table}move/?since={frames}", json=answer).json()
            if state["mover"] == 1:
                query = {"revision": state["revision"], "since": frames + 1}
                while (reply := visitor.get(f"{table}state/", params=query)).status_code == 204:
                    time.sleep(_POLL_SECONDS)
                state = reply.json()
                yield time.monotonic() - started


def measured(name: str, site: Site, answers: int) -> str:
    seconds = list(islice(waits(site), answers))
    quick = sum(wait <= 0.5 for wait in seconds)
    return row(name, f"{median(seconds):.2f} s", f"{max(seconds):.2f} s", f"{quick} of {answers}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sandbox", default="docker")
    parser.add_argument("--answers", type=int, default=30)
    asked = parser.parse_args()
    settings = {"SANDBOX": asked.sandbox, "DEMO": 1}
    print_head("Site", "Median", "Longest", "Within 0.5 s")
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder, "one"), **settings) as site:
            site.serve()
            print(measured("One command, SQLite", site, asked.answers), flush=True)
        with Postgres() as postgres, Redis() as redis:
            settings |= {"DATABASE_URL": postgres.url(), "REDIS_URL": redis.url}
            with Site(Path(folder, "celery"), **settings) as site:
                site.serve("--workers", 0)
                site.start("worker")
                print(measured("Celery, PostgreSQL", site, asked.answers))


if __name__ == "__main__":
    main()
