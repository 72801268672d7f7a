"""Keeps a small site as this release stores it: `python -m tests.releases.make NAME`.

Run it when the stored format changes. What it has written is never changed or removed.
"""

import json
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests import bots
from tests.site import Site
from tests.waiting import wait_until

from .record import PASSWORD, answer

TALKS = bots.source(before="print('こんにちは', file=sys.stderr)")
FAILS_IN_THE_FIRST_SEAT = bots.source(
    start="seat = message['seat']; say(ready=True)",
    decide="say(id=id, action=legal[0] if seat else 'win')",
)


def use(site):
    site.serve()
    author, rival = site.add_user("author", "--staff"), site.add_user("rival")
    bot = author.upload("scout", bots.source())
    for ladder in ("2p", "3p", "4p"):
        author.wait_for_rating(bot["id"], ladder)
    author.upload("scout", "def main(:")
    author.upload("scout", TALKS)
    other = rival.upload("Übermut", FAILS_IN_THE_FIRST_SEAT, ladders="2p")
    rival.wait_for_rating(other["id"])
    wait_until(lambda: author.get(f"/games?bot={bot['id']}&version=3")["items"])
    wanted = {"bot": bot["id"], "opponent": other["id"], "ladder": "2p", "deals": 1}
    author.request("POST", "/challenges", json=wanted)
    site.call("tests.releases.contest.hold", PASSWORD)
    site.stop()
    return author


def paths(author):
    yield from ("/me", "/ladders", "/contests", "/games", "/challenges/1")
    yield from (f"/ladders/{each['slug']}/standings" for each in author.all("/ladders"))
    for bot in author.all("/bots"):
        if not bot["name"].startswith("house:"):  # a release may bring new versions of those
            versions = f"/bots/{bot['id']}/versions"
            yield from (f"/bots/{bot['id']}", versions)
            yield from (f"{versions}/{each['number']}/source" for each in author.all(versions))
    for game in author.all("/games"):
        yield f"/games/{game['id']}/replay"
        for seat in game["seats"]:
            if seat["forfeit"]:
                yield f"/games/{game['id']}"
            if (seat["name"], seat["version"]) == ("scout", 3):
                yield f"/games/{game['id']}/logs/{seat['seat']}"


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(name):
    kept = Path(__file__).with_name(name)
    kept.mkdir()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        author = use(site)
        site.serve("--workers", 0, "--no-scheduler")
        answers = {path: answer(author, path) for path in paths(author)}
        site.stop()
        record = json.dumps({"token": author.token, "answers": answers}, ensure_ascii=False)
        (kept / "record.json").write_text(record + "\n", encoding="utf-8")
        site.run("backup", kept / "backup.tar.gz")
        with closing(sqlite3.connect(site.data / "hegemon.sqlite3")) as database:
            database.execute("VACUUM")
        with tarfile.open(kept / "data.tar.gz", "w:gz") as archive:
            for part in ("hegemon.sqlite3", "files"):
                archive.add(site.data / part, part, filter=anonymous)


if __name__ == "__main__":
    main(*sys.argv[1:])
