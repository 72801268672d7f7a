"""What a worker holds over 10,000 games in Docker: `python -m benchmarks.soak [GAMES]`.

It plays a ladder with more bots than warm containers. Its disk is its builds and its temporary
folder; replays are the site's.
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.servers import Redis

from .ratios import print_head, row
from .site_speed import MANY_BOTS, counted_games, site_of

MIB = 1 << 20
SAMPLES = 5
COLUMNS = "Games", "Worker, MiB", "Celery's parent, MiB", "Descriptors", "Containers", "Disk, MiB"


def disk_mib(*folders: Path) -> float:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum(path.stat().st_size for path in files) / MIB


def main(games: int = 10_000) -> None:
    with Redis() as redis, tempfile.TemporaryDirectory() as scratch:
        with site_of(MANY_BOTS, REDIS_URL=redis.url) as site:
            site.environment["TMPDIR"] = scratch
            site.serve("--workers", 0)
            celery = psutil.Process(site.start("worker", "--jobs", 1).pid)
            print_head(*COLUMNS)
            for sample in range(1, SAMPLES + 1):
                due = games * sample // SAMPLES
                while counted_games(site) < due:
                    time.sleep(2)
                [worker] = celery.children()
                memory = (f"{each.memory_info().rss / MIB:.0f}" for each in (worker, celery))
                disk = f"{disk_mib(site.data / 'builds', Path(scratch)):.1f}"
                held = worker.num_fds(), len(site.containers())
                print(row(f"{due:,}", *memory, *held, disk), flush=True)
            spoiled = site.query("SELECT id FROM matches_match WHERE strikes > 0")
            forfeits = site.query("SELECT id FROM matches_seat WHERE forfeit != ''")
            stored = disk_mib(site.data / "files") * 1024 / counted_games(site)
        print(f"\n{len(forfeits)} forfeits, {len(spoiled)} matches played again.")
        print(f"Replays take {stored:.1f} KiB a game.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
