"""What a remote move costs on loopback: `python -m benchmarks.remote`.

A bot that answers at once plays CIV against `house:random`, through `hegemon connect`. It notes
when each question comes. Where it has several moves in a row, the gap between two is one whole
move. That is compared with the same gap under `hegemon play`. A page is then timed with and
without 200 more bots, which are connected and wait.
"""

import argparse
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from statistics import median
from urllib.parse import urlsplit

import requests

from tests import bots
from tests.site import Person, Site

from .ratios import Ratio, print_ratios, take_turns
from .sites import running_site

MOVES, IDLE_BOTS, MOST_MS = 400, 200, 20
_NOTE = "print(id, time.monotonic(), file=notes, flush=True)\n"


@contextmanager
def remote_site(celery: bool) -> Iterator[tuple[Site, Person]]:
    limits = {"BOTS_PER_OWNER": 999, "UPLOADS_PER_HOUR": 999}
    with running_site(["civ"], "--remote", celery=celery, **limits) as site:
        # Or the house bots would think, and play each other, meanwhile.
        site.query(
            "UPDATE ladders_entry SET active = false WHERE version_id NOT IN "
            "(SELECT current_id FROM bots_bot WHERE name = 'house:random')"
        )
        person = site.add_user("author")
        site.environment |= {"HEGEMON_URL": str(site.url), "HEGEMON_TOKEN": person.token}
        yield site, person


def gaps_ms(notes: str) -> list[float]:
    asked = [line.split() for line in notes.splitlines(keepends=True) if line.endswith("\n")]
    return [
        1000 * (float(b[1]) - float(a[1])) for a, b in pairwise(asked) if int(b[0]) == int(a[0]) + 1
    ]


def remote_move_ms(site: Site) -> float:
    (folder := site.folder / "far").mkdir()
    (notes := folder / "notes").touch()
    bots.write_bot(folder, before="notes = open('notes', 'a')", decide=_NOTE + bots.ANSWER)
    client = site.start("connect", "far", "--run", "python3 bot.py", "--ladders", "civ-2p-remote")
    while len(gaps_ms(notes.read_text())) < MOVES:
        assert client.poll() is None, site.output
        time.sleep(1)
    client.terminate()
    client.wait(120)
    return median(gaps_ms(notes.read_text()))


def local_move_ms(site: Site) -> float:
    bot = bots.write_bot(site.folder, before="notes = sys.stderr", decide=_NOTE + bots.ANSWER)
    site.run("play", bot, "house:random", "--games", 10, "--jobs", 1, "--replays", "out")
    lines = (line for log in site.folder.glob("out/*.log") for line in log.open())
    return median(gaps_ms("".join(line for line in lines if line[0].isdigit())))


def pages_a_second(site: Site, requests_of_bots: list[bytes]) -> float:
    address, visitor = urlsplit(str(site.url)), requests.Session()
    with ExitStack() as stack:
        for request in requests_of_bots:
            connection = socket.create_connection((address.hostname, address.port))
            stack.enter_context(connection).sendall(request)
        time.sleep(1)
        seconds = [
            visitor.get(f"{site.url}/ladders/civ-2p/").elapsed.total_seconds() for _ in range(50)
        ]
    time.sleep(1)
    return 1 / median(seconds)


def idle_bots(site: Site, person: Person) -> list[bytes]:
    site.query("UPDATE ladders_ladder SET paused_until = '2999-01-01 00:00:00'")
    terms = (
        {"name": f"idle {number}", "ladders": ["civ-4p-remote"]} for number in range(IDLE_BOTS)
    )
    keys = [person.request("POST", "/connections", json=each).json()["key"] for each in terms]
    headers = f"Host: localhost\r\nAuthorization: Bearer {person.token}\r\n\r\n"
    return [
        f"GET /api/v1/connections/{key}/messages HTTP/1.1\r\n{headers}".encode() for key in keys
    ]


def ratios(celery: bool = False) -> Iterator[Ratio]:
    with remote_site(celery) as (site, person):
        remote, local = remote_move_ms(site), local_move_ms(site)
        slower = f"a local move and {MOST_MS} ms"
        yield Ratio("Remote moves on loopback", 1000 / remote, slower, 1000 / (local + MOST_MS), 1)
        sides = {"with": idle_bots(site, person), "without": []}
        rate = take_turns(
            {name: partial(pages_a_second, site, idle) for name, idle in sides.items()}, 5
        )
        beside = f"Leaderboards beside {IDLE_BOTS} idle remote bots"
        yield Ratio(beside, rate["with"], "alone", rate["without"], 0.9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--celery", action="store_true")
    print_ratios(ratios(parser.parse_args().celery))
