"""What any release stored opens, whole, in this one."""

import json
import tarfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

from hegemon.cli import main
from tests.servers import Postgres
from tests.site import Person, Site
from tests.waiting import wait_until

from .record import answer, grades, logged_in, narrowed

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/record.json"))
PAGES = [
    *("/", "/games/1/", "/bots/", "/challenges/1/"),
    *("/contests/course/", "/contests/course/log/", "/contests/course/sources.zip"),
    "/tournaments/1/",
]
GRADE_COLUMNS = ("Name", "Student ID", "Score", "Met", "Final", "SHA-256", "Total")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture(params=["folder", pytest.param("backup on PostgreSQL", marks=pytest.mark.services)])
def site(request, release, tmp_path):
    with ExitStack() as cleanup:
        if request.param == "folder":
            site = cleanup.enter_context(Site(tmp_path))
            with tarfile.open(release / "data.tar.gz") as archive:
                archive.extractall(site.data, filter="data")
        else:
            postgres = cleanup.enter_context(Postgres())
            site = cleanup.enter_context(Site(tmp_path, DATABASE_URL=postgres.url()))
            site.run("restore", release / "backup.tar.gz")
        yield site


@pytest.fixture
def record(release):
    return json.loads((release / "record.json").read_text(encoding="utf-8"))


def assert_answers(author, record, paths):
    for path in paths:
        then = record["answers"][path]
        assert narrowed(answer(author, path), then) == then, path


def assert_verified(site, record, replays):
    """These replays, those of the tables, and the final's archive."""
    browser, answers = logged_in(site), record["answers"]
    games = {f"/games/{each['id']}/replay": each["ladder"] for each in answers["/games"]}
    rules = {each["slug"]: each["game"] for each in answers["/ladders"]}
    downloads = {f"{path}.json": rules[games[path]] for path in replays}
    tables = (page for page in record.get("reviews", ()) if page.startswith("/play/"))
    downloads |= {f"{page}replay.json": rules["course"] for page in tables}
    downloads["/tournaments/1/archive.zip"] = rules["course"]
    for game in set(downloads.values()):
        files = {
            site.folder / path[1:].replace("/", "-"): path
            for path in downloads
            if downloads[path] == game
        }
        for file, path in files.items():
            file.write_bytes(browser.visit(path).content)
        flags = [] if game == "civ" else ["--game", str(stored_game(site))]
        verified = CliRunner().invoke(main, ["verify", *map(str, files), *flags])
        assert verified.exit_code == 0, verified.output


def stored_game(site):
    """The folder of the site's own game, whole, as its operator has it."""
    [name] = site.query("SELECT file FROM games_gameversion WHERE file != ''")
    with zipfile.ZipFile(site.data / "files" / name) as archive:
        archive.extractall(site.folder / "game")
    return site.folder / "game"


def test_an_earlier_site_opens(record, site):
    """Only a sample of its replays and logs is fetched here. The next test fetches them all."""
    site.serve("--workers", 0, "--no-scheduler")
    answers = record["answers"]
    files = [path for path in answers if path.endswith("/replay") or "/logs/" in path]
    others = [path for path in answers if path not in files]
    author = Person(site, record["token"])
    assert_answers(author, record, others + files[::25])
    played = {each["game"] for each in author.all("/bots") + author.all("/games")}
    assert played == {each["name"] for each in author.all("/hosted-games")}

    browser = logged_in(site)
    for page in [*PAGES, *(ladder["url"] for ladder in answers["/ladders"])]:
        assert browser.visit(page).status_code == 200, page
    for page, review in record.get("reviews", {}).items():
        assert browser.visit(page).status_code == 200, page
        found = browser.visit(f"{page}review/").json()
        mistakes = [{"costly": seat["costly"]} for seat in review["seats"]]
        assert narrowed(found["seats"], mistakes) == mistakes
        assert review["chances"], "the release stored the search's"
        assert found["chances"] == []

    sheet = grades(browser)
    assert "学生" in [row["Account"] for row in sheet]
    if graded := record.get("grades"):
        kept = [{k: v for k, v in row.items() if k.startswith(GRADE_COLUMNS)} for row in graded]
        assert narrowed(sheet, kept) == kept
    assert_verified(site, record, [path for path in files if path.endswith("/replay")][::25])


@pytest.mark.services
def test_an_earlier_site_is_whole_and_plays_on(record, site):
    site.serve("--workers", 0, "--no-scheduler")
    author = Person(site, record["token"])
    assert_answers(author, record, record["answers"])
    assert_verified(site, record, [path for path in record["answers"] if path.endswith("/replay")])

    site.stop()
    site.run("game", "add", "connect_four")
    site.serve()
    browser = logged_in(site)
    for page in record.get("reviews", ()):
        story = f"{page}frames/story/0"
        assert "strides 1 along" in wait_until(lambda at=story: browser.visit(at).text, 180), page
    newest = record["answers"]["/games"][0]["id"]
    for bot in author.all("/bots?mine=true"):
        games = f"/games?bot={bot['id']}"
        wait_until(lambda games=games: author.get(games)["items"][0]["id"] > newest, seconds=180)
        assert not author.get(f"{games}&forfeited=true")["items"]
