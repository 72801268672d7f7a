"""A site of 1,000 bots at two sizes: `python -m benchmarks.scale sqlite|postgresql [GAMES]`.

The larger has ten times the games. Both run at once, and each request goes to them in turn. Then a
crowd visits the larger, and uploads to it, while its workers play.
"""

import json
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import psutil
import requests

from tests import bots
from tests.servers import Postgres
from tests.site import Browser, Site

from .ratios import print_head, row, take_turns
from .site_speed import counted_games, site_of

BOTS = 1000
ROUNDS = 9
VISITORS, CROWD_SECONDS = 50, 60
BOT, RIVAL, STRANGER, EARLY_GAME = 500, 510, 990, 40
PATHS = [
    "/",
    "/ladders/bench/",
    "/ladders/bench/?page=20",
    "/ladders/bench/?q=bot-99",
    "/games/",
    f"/games/?ladder=bench&before={EARLY_GAME}",
    "/games/?ladder=3p",
    f"/games/{EARLY_GAME}/",
    f"/bots/{BOT}/",
    f"/bots/{BOT}/games/",
    f"/bots/{BOT}/games/?before=20000",
    "/@owner-500/",
    "/healthz",
    "/api/v1/ladders/bench/standings",
    f"/api/v1/ladders/bench/standings?cursor={BOTS - 100}",
    "/api/v1/bots",
    "/api/v1/games",
    "/api/v1/games?ladder=bench&cursor=102",
    f"/api/v1/games?bot={BOT}",
    f"/api/v1/games?bot={BOT}&lost=true&limit=20",
    f"/api/v1/games?bot={BOT}&opponent={RIVAL}&limit=5",
    f"/api/v1/games?bot={BOT}&forfeited=true",
    f"/api/v1/games?bot={BOT}&opponent={STRANGER}",
    f"/bots/{BOT}/games/?ending=forfeit",
]
STAFF_PATHS = ["/status/", "/metrics"]
DOWNLOADS = ["/ladders/bench/results.csv", f"/bots/{BOT}/replays.zip"]


def seconds_for(session: requests.Session, url: str) -> float:
    started = time.perf_counter()
    session.get(url, allow_redirects=False).raise_for_status()
    return time.perf_counter() - started


def compare(small: Site, large: Site) -> None:
    def show(name: str, before: float, after: float) -> None:
        print(row(name, f"{before * 1000:.0f}", f"{after * 1000:.0f}", f"{after / before:.2f}"))

    print_head("What", *(f"{counted_games(site):,} games, ms" for site in (small, large)), "Ratio")
    sites = {"small": small, "large": large}
    visitors = {name: Browser(site.url) for name, site in sites.items()}
    staff = {name: _staff_of(site) for name, site in sites.items()}
    for path in (*PATHS, *STAFF_PATHS):
        who = staff if path in STAFF_PATHS else visitors
        asks = {name: partial(seconds_for, who[name], f"{sites[name].url}{path}") for name in sites}
        show(f"`{path}`", *take_turns(asks, ROUNDS).values())
    before, after = (
        json.loads(site.call("benchmarks.ticks.print_seconds").stdout) for site in (small, large)
    )
    for name in before:
        show(name, before[name], after[name])


def _staff_of(site: Site) -> Browser:
    browser = Browser(site.url)
    browser.sign_up("operator")
    site.call("benchmarks.seeding.promote", "operator")
    return browser


def download(site: Site, server: psutil.Process, path: str) -> None:
    def largest_process() -> int:
        return max(each.memory_info().rss for each in processes)

    processes = server.children(recursive=True)
    started, before, size, peak = time.perf_counter(), largest_process(), 0, 0
    with requests.get(f"{site.url}{path}", stream=True, timeout=600) as reply:
        reply.raise_for_status()
        first = time.perf_counter() - started
        for chunk in reply.iter_content(1 << 20):
            size, peak = size + len(chunk), max(peak, largest_process())
    print(
        f"{path}: {size >> 20} MiB in {time.perf_counter() - started:.0f} s. It began after "
        f"{first * 1000:.0f} ms, and the server grew by {max(peak - before, 0) >> 20} MiB."
    )


def visit(site: Site, until: float, number: int) -> Counter[int]:
    """Page after page, with no pause. One visitor in ten also signs up and uploads."""
    browser, statuses = Browser(site.url), Counter[int]()
    if number % 10 == 0:
        browser.sign_up(f"visitor-{number}")
        files = {"file": ("main.py", bots.source())}
        statuses[browser.submit("/bots/new/", files=files, name="new").status_code] += 1
    while time.monotonic() < until:
        statuses[browser.visit(random.choice(PATHS)).status_code] += 1
    return statuses


def crowd(site: Site) -> None:
    [before] = site.query("SELECT max(id) FROM matches_game")
    with ThreadPoolExecutor(VISITORS) as threads:
        until = time.monotonic() + CROWD_SECONDS
        statuses = sum(threads.map(partial(visit, site, until), range(VISITORS)), Counter[int]())
    [after] = site.query("SELECT max(id) FROM matches_game")
    spoiled = site.query("SELECT id FROM matches_match WHERE strikes > 0")
    print(
        f"{VISITORS} visitors for {CROWD_SECONDS} s: replies by status {dict(statuses)}, "
        f"{after - before} games played, {len(spoiled)} matches played again, "
        f"{site.output.count('Traceback')} tracebacks."
    )


def main(database: str, games: str = "100000") -> None:
    with ExitStack() as cleanup:
        postgres = cleanup.enter_context(Postgres()) if database == "postgresql" else None
        sites = []
        for size in (int(games), 10 * int(games)):
            settings = {"DATABASE_URL": postgres.new_database()} if postgres else {}
            site = cleanup.enter_context(site_of(BOTS, API_CALLS_PER_MINUTE=10**6, **settings))
            site.call("benchmarks.seeding.invent_history", size)
            server = site.serve("--workers", 0, "--no-scheduler")
            sites.append(site)
        small, large = sites
        compare(small, large)
        print()
        for path in DOWNLOADS:
            download(large, psutil.Process(server.pid), path)
        large.stop()
        large.serve("--demo", "--workers", 2)
        crowd(large)


if __name__ == "__main__":
    main(*sys.argv[1:])
