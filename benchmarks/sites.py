"""A throw-away site for a benchmark."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.servers import Postgres, Redis
from tests.site import Site
from tests.waiting import wait_until

WORKERS = 2


@contextmanager
def running_site(
    games: Sequence[str] = (), *flags: str, celery: bool, **settings: object
) -> Iterator[Site]:
    """Once its workers are ready. `flags` are for adding each game."""
    with ExitStack() as stack:
        if celery:
            settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(Site(folder, WORKERS=WORKERS, **settings))
        for game in games:
            site.run("game", "add", game, *flags)
        site.serve()
        if celery:
            site.start("worker")
        ready = "SELECT id FROM jobs_presence WHERE least_trust = 0"
        wait_until(lambda: len(site.query(ready)) == WORKERS, seconds=600)
        yield site


def print_tokens(people: int) -> None:
    """Runs inside the site, and makes an account for each."""
    from hegemon.accounts.models import ApiToken, User

    for number in range(people):
        print(ApiToken.issue(User.objects.create_user(f"author{number}"), "benchmark"))


def new_tokens(site: Site, people: int) -> list[str]:
    return list(site.call("benchmarks.sites.print_tokens", people).stdout.split())
