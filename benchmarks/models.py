"""100 games that wait for a model, on two workers: `python -m benchmarks.models`.

A stand-in on loopback takes 2 s a call. `site` plays a tournament of prompts at connect four, and a
quick bot is uploaded to the ladder meanwhile. `command` is `hegemon play` between two models.
The ideal is that 100 calls are open all the time. With `--code`, each bot is a sandboxed program.
"""

import argparse
import io
import os
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from arena.bundles.prompt_files import files_of
from tests import bots
from tests.provider import StandIn
from tests.servers import Postgres, Redis
from tests.site import Site
from tests.waiting import wait_until

from .ratios import Ratio, print_ratios

GAMES, SECONDS_A_CALL, WORKERS, ENTRIES, SECONDS = 100, 2, 2, 6, 40
GAME = "connect_four"
_CODE = """from hegemon_kit import run
run(lambda decision: decision.ask("Your move") and decision.random.choice(decision.legal))
"""


def hold_tournament() -> None:
    """Runs inside the site."""
    from hegemon.accounts.models import User
    from hegemon.bots.models import Version
    from hegemon.ladders.models import Ladder
    from hegemon.tournaments import announcing, controls, entrants

    field = entrants.Entrants(list(Version.objects.exclude(bot__owner=None)), [])
    terms = announcing.Announcement("Models", deals=100)
    author = User.objects.get(username="author")
    controls.start(author, announcing.announce(author, Ladder.objects.get(game=GAME), field, terms))


def _files(is_code: bool) -> dict[str, str]:
    return files_of("small", "Win.") | ({"main.py": _CODE} if is_code else {})


def _rate(what: str, provider: StandIn, since: float) -> Ratio:
    time.sleep(max(0, since + SECONDS - time.monotonic()))
    calls = sum(since <= began < since + SECONDS for began in provider.times)
    print(f"({provider.most_open} calls were open at most, at a load of {os.getloadavg()[0]:.1f}.)")
    return Ratio(what, calls / SECONDS, "the ideal", GAMES / SECONDS_A_CALL, 0.8)


def _once_busy(provider: StandIn) -> float:
    """On a busy machine, it may never get there."""
    latest = time.monotonic() + SECONDS
    wait_until(lambda: provider.open >= 0.8 * GAMES or time.monotonic() > latest, seconds=300)
    return time.monotonic()


def on_a_site(site: Site, provider: StandIn, is_code: bool, celery: bool) -> Iterator[Ratio]:
    site.run("game", "add", GAME)
    site.serve()
    if celery:
        site.start("worker")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in _files(is_code).items():
            archive.writestr(name, text)
    provider.seconds, author = 0, site.add_user("author")
    for number in range(ENTRIES):
        author.upload(f"talker{number}", packed.getvalue(), game=GAME)
    passed = "SELECT id FROM bots_check WHERE status = 'finished'"
    wait_until(lambda: len(site.query(passed)) == ENTRIES, seconds=600)
    newcomer = site.add_user("newcomer")
    provider.seconds = SECONDS_A_CALL
    site.call("benchmarks.models.hold_tournament")

    since = _once_busy(provider)
    bot = newcomer.upload("quick", bots.source(), game=GAME)
    [ladder] = site.query(f"SELECT slug FROM ladders_ladder WHERE game = '{GAME}'")
    newcomer.wait_for_rating(bot["id"], ladder)
    seconds = time.monotonic() - since
    yield _rate("Calls of games on a site", provider, since)
    print(f"(The newcomer was rated in {seconds:.1f} s.)")
    yield Ratio("Newcomers rated meanwhile", 1 / seconds, "one in 30 s", 1 / 30, 1)


def by_command(site: Site, provider: StandIn, is_code: bool) -> Iterator[Ratio]:
    for name, text in _files(is_code).items():
        (site.folder / "bot").mkdir(exist_ok=True)
        (site.folder / "bot" / name).write_text(text)
    site.start("play", "bot", "bot", "--game", GAME, "--games", 10_000, "--jobs", WORKERS)
    yield _rate("Calls of `hegemon play`", provider, _once_busy(provider))


def ratios(
    parts: tuple[str, ...] = ("site", "command"),
    sandbox: str = "local",
    celery: bool = False,
    is_code: bool = False,
) -> Iterator[Ratio]:
    for part in parts:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            provider = stack.enter_context(StandIn(SECONDS_A_CALL))
            settings = {"SANDBOX": sandbox, "WORKERS": WORKERS, "OPEN_CALLS": GAMES}
            settings["MODELS"] = provider.listing(folder / "models.toml", small=0.1)
            if celery and part == "site":
                settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
                settings["REDIS_URL"] = stack.enter_context(Redis()).url
            site = stack.enter_context(Site(folder, **settings))
            if part == "site":
                yield from on_a_site(site, provider, is_code, celery)
            else:
                yield from by_command(site, provider, is_code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["site", "command"])
    parser.add_argument("--sandbox", default="local")
    parser.add_argument("--celery", action="store_true")
    parser.add_argument("--code", action="store_true")
    flags = parser.parse_args()
    print_ratios(ratios(tuple(flags.parts), flags.sandbox, flags.celery, flags.code))


if __name__ == "__main__":
    main()
