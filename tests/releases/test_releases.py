"""What any release stored opens, whole, in this one."""

import json
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

from hegemon.cli import main
from tests.servers import Postgres
from tests.site import Browser, Person, Site
from tests.waiting import wait_until

from .record import PASSWORD, answer, narrowed

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/record.json"))
PAGES = [
    *("/", "/ladders/2p/", "/ladders/4p/", "/games/1/", "/bots/", "/challenges/1/"),
    *("/contests/course/", "/contests/course/log/", "/contests/course/sources.zip"),
    "/tournaments/1/",
]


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


def test_an_earlier_site_opens(record, site):
    """Only a sample of its replays and logs is fetched here. The next test fetches them all."""
    site.serve("--workers", 0, "--no-scheduler")
    files = [path for path in record["answers"] if path.endswith("/replay") or "/logs/" in path]
    others = [path for path in record["answers"] if path not in files]
    author = Person(site, record["token"])
    assert_answers(author, record, others + files[::25])

    [game] = author.all("/hosted-games")
    assert (game["name"], game["current_version"]) == ("civ", 1)
    assert {each["game"] for each in author.all("/bots") + author.all("/games")} == {"civ"}

    browser = Browser(site.url)
    browser.submit("/accounts/login/", login="author", password=PASSWORD)
    for page in PAGES:
        assert browser.visit(page).status_code == 200, page
    assert "学生" in browser.visit("/contests/course/grades.csv").content.decode()

    downloads = {"final.zip": "/tournaments/1/archive.zip", "first.json": "/games/1/replay.json"}
    for name, path in downloads.items():
        (site.folder / name).write_bytes(browser.visit(path).content)
    verified = CliRunner().invoke(main, ["verify", *(str(site.folder / n) for n in downloads)])
    assert verified.exit_code == 0, verified.output


@pytest.mark.services
def test_an_earlier_site_is_whole_and_plays_on(record, site):
    site.serve("--workers", 0, "--no-scheduler")
    author = Person(site, record["token"])
    assert_answers(author, record, record["answers"])

    site.stop()
    site.run("game", "add", "connect_four")
    site.serve()
    [bot] = author.all("/bots?mine=true")
    newest = record["answers"]["/games"][0]["id"]
    wait_until(lambda: author.get(f"/games?bot={bot['id']}")["items"][0]["id"] > newest)
    assert not author.get(f"/games?bot={bot['id']}&forfeited=true")["items"]
