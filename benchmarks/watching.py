"""Watching a big game: `python -m benchmarks.watching [--game GAME] [--option KEY=VALUE]`.

Random players make a replay, by default of benchmarks/mining. A site with one worker and no other
work shows it. Before each first visit, the site forgets what it has drawn.

A visitor in the crowd asks for what a browser with an empty cache asks for, up to the controls.
Meanwhile one more visitor reads the leaderboard, again and again, until the last has them.
Chromium has no graphics card. A round counts as played when its picture has loaded.
"""

import argparse
import http.client
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

from tests.site import Site
from tests.waiting import wait_until

from .ratios import Ratio, per_second, print_ratios, take_turns

MINING = str(Path(__file__).with_name("mining"))
ROUNDS = 3
CROWD = 60
_NOTE_FIRST_PICTURE = """
document.addEventListener("load", ({ target }) => {
  if (!target.matches?.(".board img")) return;
  window.pictures = (window.pictures ?? 0) + 1;
  const sizes = performance.getEntries().map((entry) => entry.transferSize ?? 0);
  window.first ??= [performance.now() / 1000, sizes.reduce((all, size) => all + size)];
}, true);
"""
_JUMP = """async (frame) => {
  const [slider, started] = [document.querySelector(".race input"), performance.now()];
  const loaded = new Promise((resolve) => (document.querySelector(".board img").onload = resolve));
  slider.value = Math.round(frame * slider.max);
  slider.dispatchEvent(new Event("input"));
  await loaded;
  await new Promise(requestAnimationFrame);
  return (performance.now() - started) / 1000;
}"""


def _visit(site: Site, paths: Sequence[str]) -> int:
    """Asks again as the viewer's script does."""
    host = str(site.url).removeprefix("http://")
    with closing(http.client.HTTPConnection(host, timeout=120)) as line:
        for path in paths:
            pause = 0.5
            while True:
                line.request("GET", path, headers={"Accept-Encoding": "gzip"})
                (response := line.getresponse()).read()
                if response.status != 202:
                    break
                time.sleep(pause * (0.5 + random.random()))
                pause = min(1.5 * pause, 3)
            assert response.status == 200, (path, response.status)
    return 1


def _forget(site: Site) -> None:
    def is_idle() -> bool:
        return not site.query("SELECT 1 FROM jobs_errand WHERE status IN ('waiting', 'running')")

    wait_until(is_idle, 120)
    site.query("DELETE FROM jobs_errand WHERE task LIKE '%drawings%'")
    for table in ("drawings_part", "drawings_drawing"):
        site.query(f"DELETE FROM {table}")


def _first_picture(browser: Browser, url: str) -> tuple[float, float, list[str]]:
    """Its seconds and bytes, and all that the page asked for until it had its controls."""
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        paths: dict[str, None] = {}
        page.on("request", lambda asked: paths.setdefault(urlsplit(asked.url).path))
        page.add_init_script(_NOTE_FIRST_PICTURE)
        page.goto(url)
        page.wait_for_selector(".transport", timeout=120_000)
        seconds, size = page.evaluate("first")
        return seconds, size, [path for path in paths if path.startswith("/")]


def _beside_a_crowd(site: Site, paths: Sequence[str], other: str) -> float:
    _forget(site)
    with ThreadPoolExecutor(CROWD) as threads:
        crowd = [threads.submit(_visit, site, paths) for _ in range(CROWD)]
        started, pages = time.monotonic(), 0
        while not all(visitor.done() for visitor in crowd):
            pages += _visit(site, [other])
        assert sum(visitor.result() for visitor in crowd) == CROWD
        return pages / (time.monotonic() - started)


def _rate(work: Callable[[], int]) -> float:
    return per_second(work, time.monotonic, 1)


def _on_the_site(site: Site, browser: Browser) -> Iterator[Ratio]:
    slug, _ = site.query("SELECT slug FROM ladders_ladder l, matches_game WHERE ladder_id = l.id")
    game, board = "/games/1/", f"/ladders/{slug}/"
    firsts = []
    for _ in range(1 + ROUNDS):
        _forget(site)
        firsts.append(_first_picture(browser, f"{site.url}{game}"))
    seconds, sizes, (*_, paths) = zip(*firsts[1:], strict=True)
    first = "First pictures of a new replay"
    yield Ratio(first, 1 / statistics.median(seconds), "one a second", 1, 1)
    yield Ratio("The same, in a megabyte", 1e6 / max(sizes), "200 KB each", 5, 1)

    drawn = [path for path in paths if path.startswith(game)]
    visits = {"page": [game], "whole": drawn, "board": [board]}
    measures = {name: partial(_rate, partial(_visit, site, own)) for name, own in visits.items()}
    rate = take_turns(measures, ROUNDS)
    yield Ratio("A replay's page", rate["page"], "a leaderboard", rate["board"], 1)
    whole = "The same, with its first picture and its story"
    yield Ratio(whole, rate["whole"], "a leaderboard", rate["board"], 1)

    crowded = partial(_beside_a_crowd, site, paths, board)
    rate = take_turns({"crowded": crowded, "idle": measures["board"]}, ROUNDS)
    beside = f"Leaderboards, while {CROWD} people open a new replay"
    yield Ratio(beside, rate["crowded"], "on an idle site", rate["idle"], 0.5)


def _in_the_browser(browser: Browser, file: Path) -> Iterator[Ratio]:
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.add_init_script(_NOTE_FIRST_PICTURE)
        page.goto(file.as_uri())
        page.get_by_label("Speed").select_option("32")
        opening, _ = page.evaluate("first")
        yield Ratio("First pictures of its offline file", 1 / opening, "one a second", 1, 1)
        page.get_by_role("button", name="Play", exact=True).click()
        now = "[pictures, performance.now() / 1000]"
        before, started = page.evaluate(now)
        page.wait_for_selector('.caption[data-kind="result"]', timeout=120_000)
        after, ended = page.evaluate(now)
        played = (after - before) / (ended - started)
        yield Ratio("Rounds played in Chromium", played, "smooth play", 30, 1)
        jumps = [page.evaluate(_JUMP, share) for share in (0.1, 0.9, 0.3, 0.7, 0.5)]
        yield Ratio("Jumps to a far round", 1 / statistics.median(jumps), "0.1 s each", 10, 1)


def ratios(game: str = MINING, options: Sequence[str] = ()) -> Iterator[Ratio]:
    flags = [word for option in options for word in ("--option", option)]
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        players = ["house:random"] * 2
        site.run("play", *players, "--game", game, *flags, "--games", 2, "--replays", "games")
        replay, offline = site.folder / "games/0001.json", site.folder / "offline.html"
        site.run("view", replay, "--game", game, "--out", offline)
        site.run("game", "add", game, *flags)
        site.call("benchmarks.seeding.store_replay", str(replay))
        site.serve("--no-scheduler")
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as browser:
            yield from _on_the_site(site, browser)
            yield from _in_the_browser(browser, offline)
        size = offline.stat().st_size
        yield Ratio("Offline files in a megabyte", 1e6 / size, "one", 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default=MINING)
    parser.add_argument("--option", action="append", default=[])
    asked = parser.parse_args()
    print_ratios(ratios(asked.game, asked.option))
