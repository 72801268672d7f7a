"""A lecture hall on two workers, beside slow games: `python -m benchmarks.crowds`.

The site has CIV, connect four and liar's dice, and `house:mcts` plays chess and Go all the time.

- `slow` counts the quick ladders' games, against the same site without chess and Go. It then
  cancels the slow matches, and times how long their bots go on.
- `visitors` has 60 people behind one address sit down at once, against `house:greedy`. Each makes
  ten moves, three seconds apart.
- `uploads` has 200 people upload different bots at once, for all table sizes of CIV. The other
  side is `hegemon check`, for one of those bots after another.
"""

import argparse
import os
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
import requests

from tests import bots
from tests.site import Person, Site
from tests.waiting import wait_until

from .ratios import Ratio, print_ratios
from .sites import WORKERS, new_tokens, running_site

VISITORS, UPLOADS = 60, 200
QUICK, SLOW = ("civ", "connect_four", "liars_dice"), ("openspiel:chess", "openspiel:go")
SECONDS = 40
MOVES, SECONDS_A_MOVE = 10, 3
_SLOW_LADDERS = "SELECT id FROM ladders_ladder WHERE slug LIKE '%chess%' OR slug LIKE '%go-%'"
_SLOW_MATCHES = f"status = 'running' AND ladder_id IN ({_SLOW_LADDERS})"


@contextmanager
def busy_site(games: tuple[str, ...], sandbox: str, celery: bool) -> Iterator[Site]:
    with running_site(games, celery=celery, SANDBOX=sandbox, DEMO=1) as site:
        wait_until(lambda: site.query("SELECT 1 FROM matches_game LIMIT 1"), seconds=600)
        if set(games) & set(SLOW):
            running = f"SELECT id FROM matches_match WHERE {_SLOW_MATCHES}"
            wait_until(lambda: len(site.query(running)) >= WORKERS, seconds=600)
        yield site


def quick_games_a_second(site: Site) -> float:
    count = f"SELECT count(*) FROM matches_game WHERE ladder_id NOT IN ({_SLOW_LADDERS})"
    [before] = site.query(count)
    time.sleep(SECONDS)
    return float(site.query(count)[0] - before) / SECONDS


def seconds_to_cancel(site: Site) -> float:
    """Until no process is left of those bots that have thought for a second."""

    def is_there(process: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
        return False

    def thinkers() -> Iterator[psutil.Process]:
        for process in psutil.process_iter(["cpu_times", "create_time"]):
            with suppress(psutil.Error, OSError):
                mounts = Path(f"/proc/{process.pid}/mountinfo").read_text()
                is_bot = site.folder.name in mounts and not process.children()
                if is_bot and process.info["cpu_times"].user > 1:
                    yield process

    found = wait_until(lambda: list(thinkers()), seconds=600)
    site.query(f"UPDATE matches_match SET status = 'cancelled' WHERE {_SLOW_MATCHES}")
    started = time.monotonic()
    wait_until(lambda: not any(map(is_there, found)), seconds=600)
    return time.monotonic() - started


def visit(site: Site, bot: int) -> list[float]:
    """The visitor's wait for each of the bot's turns, or nothing if there was no table."""
    visitor, waits = requests.Session(), list[float]()
    page = visitor.get(f"{site.url}/play/").text
    visitor.headers["X-CSRFToken"] = re.findall(r'csrfmiddlewaretoken" value="(\w+)', page)[0]
    if not (seated := visitor.post(f"{site.url}/bots/{bot}/play/")).ok:
        return []
    state = visitor.get(f"{seated.url}state/").json()
    for _ in range(MOVES):
        time.sleep(SECONDS_A_MOVE)
        started, since = time.monotonic(), {"since": state["since"] + len(state["frames"])}
        answer = {"move": state["move"], "action": state["turn"]["choices"][0]["action"]}
        state = visitor.post(f"{seated.url}move/", params=since, json=answer).json()
        if not state["turn"]:
            while not state["turn"]:
                assert not state["stopped"], state["stopped"]
                time.sleep(0.25)
                query = since | {"revision": state["revision"]}
                if (reply := visitor.get(f"{seated.url}state/", params=query)).status_code == 200:
                    state = reply.json()
            waits.append(time.monotonic() - started)
    return waits


def visitors(site: Site) -> Ratio:
    [bot] = site.query("SELECT id FROM bots_bot WHERE name = 'house:greedy' AND game_id = 'civ'")
    with ThreadPoolExecutor(VISITORS) as threads:
        each = list(threads.map(lambda _: visit(site, bot), range(VISITORS)))
    waits = [wait for own in each for wait in own]
    _note(f"A visitor waits {median(waits):.1f} s for the bot, and {max(waits):.1f} s at most")
    return Ratio("Visitors who play (a count)", sum(map(bool, each)), "who come", VISITORS, 1)


def uploads(site: Site) -> Ratio:
    sources = [bots.source(before=f"# {number}") for number in range(UPLOADS + 5)]
    tokens = new_tokens(site, UPLOADS)

    def upload(token: str, source: str) -> None:
        Person(site, token).upload("first", source, game="civ")

    started = time.monotonic()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(upload, tokens, sources))
    passed = "SELECT count(*) FROM bots_check WHERE status = 'finished'"
    while site.query(passed)[0] < UPLOADS:
        time.sleep(0.5)
    seconds = time.monotonic() - started
    assert not site.query("SELECT id FROM bots_version WHERE status != 'passed'")
    _note(f"{UPLOADS} uploads were checked in {seconds:.0f} s")

    site.stop()
    started = time.monotonic()
    for source in sources[UPLOADS:]:
        (site.folder / "bot.py").write_text(source)
        site.run("check", "bot.py", "--game", "civ")
    by_hand = len(sources[UPLOADS:]) / (time.monotonic() - started)
    return Ratio("Uploads checked in a rush", UPLOADS / seconds, "`hegemon check`", by_hand, 2)


def _note(figure: str) -> None:
    print(f"({figure}, at a load of {os.getloadavg()[0]:.1f}.)", flush=True)


def ratios(
    parts: tuple[str, ...] = ("slow", "visitors", "uploads"),
    sandbox: str = "docker",
    celery: bool = False,
) -> Iterator[Ratio]:
    if "slow" in parts:
        with busy_site(QUICK, sandbox, celery) as site:
            alone = quick_games_a_second(site)
    with busy_site(QUICK + SLOW, sandbox, celery) as site:
        if "slow" in parts:
            beside = quick_games_a_second(site)
            assert site.query("SELECT max(attempt) FROM matches_match") == [1]
            yield Ratio("Quick games beside chess and Go", beside, "without them", alone, 0.5)
            _note(f"Cancelled matches stopped in {seconds_to_cancel(site):.1f} s")
        if "visitors" in parts:
            yield visitors(site)
        if "uploads" in parts:
            yield uploads(site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["slow", "visitors", "uploads"])
    parser.add_argument("--sandbox", default="docker")
    parser.add_argument("--celery", action="store_true")
    flags = parser.parse_args()
    print_ratios(ratios(tuple(flags.parts), flags.sandbox, flags.celery))


if __name__ == "__main__":
    main()
