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

from .record import PASSWORD, answer, grades, logged_in

SEARCHES = """\
import sys
from hegemon_kit import run

def lead(game, step, seat):
    game = game.copy()
    game.apply(step)
    if game.result:
        return game.scores[seat] - game.scores[1 - seat]
    return min(-lead(game, reply, 1 - seat) for reply in game.legal())

def choose(decision):
    print("こんにちは", file=sys.stderr)
    return max(decision.legal, key=lambda step: lead(decision.sample(), step, decision.seat))

run(choose)
"""
ENCODES = """\
import hegemon_kit.encoding
from hegemon_kit import encoding, run

def choose(decision):
    assert max(hegemon_kit.encoding.encode(decision.view, decision.seat)) <= encoding.LARGEST
    return min(decision.legal, key=encoding.action_names(decision.seat, decision.players).index)

run(choose)
"""
FAILS_IN_SOME_DEALS = bots.source(
    decide="""
    ahead = message["view"]["ahead"]
    say(id=id, action="win" if len(ahead) == 12 and ahead[0] > 5 else legal[0])
    """
)


def use(site):
    site.run("game", "add", "civ")
    site.run("game", "add", Path(__file__).with_name("trail"))
    site.serve()
    author, rival = site.add_user("author", "--staff"), site.add_user("rival")

    def play(person, name, source, ladder="trail-2p", games="/games?"):
        """The ladders play only for as long as is needed, which keeps the site small."""
        bot = person.upload(name, source, ladders=ladder)
        site.query(f"UPDATE ladders_ladder SET paused_until = NULL WHERE slug = '{ladder}'")
        games += f"bot={bot['id']}&version={bot['latest_version']['number']}"
        wait_until(lambda: person.get(games)["items"])
        site.query("UPDATE ladders_ladder SET paused_until = '2999-01-01'")
        return bot

    play(author, "learner", ENCODES, "civ-2p")
    bot = play(author, "scout", bots.source())
    author.upload("scout", "def main(:", game="trail")
    play(author, "scout", SEARCHES)
    other = play(rival, "Übermut", FAILS_IN_SOME_DEALS, games="/games?forfeited=true&")
    wanted = {"bot": bot["id"], "opponent": other["id"], "ladder": "trail-2p", "deals": 1}
    author.request("POST", "/challenges", json=wanted)
    site.call("tests.releases.contest.hold", PASSWORD)

    browser = logged_in(site)
    game = author.get(f"/games?bot={bot['id']}&version=1")["items"][0]
    reviewed = [f"/games/{game['id']}/", play_at_a_table(browser, bot["id"])]
    for page in reviewed:
        browser.submit("/accounts/logout/", f"{page}review/")
        wait_until(lambda page=page: "seats" in browser.visit(f"{page}review/").json())
    site.stop()
    site.query("UPDATE ladders_ladder SET paused_until = NULL")
    return author, reviewed


def play_at_a_table(browser, bot_id):
    """Returns the page of the finished table."""
    table = browser.submit(f"/bots/{bot_id}/play/").url.removeprefix(browser.url)

    def is_over_after_a_move():
        move = {"move": browser.visit(f"{table}state/").json()["move"], "action": 1}
        headers = {"X-CSRFToken": browser.cookies["csrftoken"], "Origin": browser.url}
        browser.post(f"{browser.url}{table}move/", json=move, headers=headers, timeout=60)
        return browser.visit(f"{table}replay.json").ok

    wait_until(is_over_after_a_move, seconds=120)
    return table


def paths(author):
    yield from ("/me", "/ladders", "/contests", "/games", "/challenges/1", "/hosted-games")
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
        author, reviewed = use(site)
        site.serve("--workers", 0, "--no-scheduler")
        answers = {path: answer(author, path) for path in paths(author)}
        browser = logged_in(site)
        shown = {
            "grades": grades(browser),
            "reviews": {page: browser.visit(f"{page}review/").json() for page in reviewed},
        }
        site.stop()
        record = json.dumps({"token": author.token, "answers": answers} | shown, ensure_ascii=False)
        (kept / "record.json").write_text(record + "\n", encoding="utf-8")
        site.run("backup", kept / "backup.tar.gz")
        with closing(sqlite3.connect(site.data / "hegemon.sqlite3")) as database:
            database.execute("VACUUM")
        with tarfile.open(kept / "data.tar.gz", "w:gz") as archive:
            for part in ("hegemon.sqlite3", "files"):
                archive.add(site.data / part, part, filter=anonymous)


if __name__ == "__main__":
    main(*sys.argv[1:])
