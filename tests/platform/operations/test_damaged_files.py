"""A stored file that is missing, empty or cut short is the site's fault, and spoils no other."""

import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from hegemon.jobs.models import Capacity, Status
from hegemon.matches.models import Match
from hegemon.operations.housekeeping import Housekeeping
from hegemon.rankings.scheduled_work import advance
from tests.platform import making
from tests.platform.cli.commands import hegemon


@pytest.fixture(params=["missing", "empty", "cut"])
def damage(request):
    """Damages a stored file, and returns the function that restores it."""

    def damage(file):
        path = Path(default_storage.path(file.name))
        content = path.read_bytes()
        path.write_bytes(content[: len(content) // 2 * (request.param == "cut")])
        if request.param == "missing":
            path.unlink()
        return lambda: path.write_bytes(content)

    return damage


@pytest.fixture
def games(ladder, bot, greedy):
    match = making.finished_match(ladder, [bot.current, greedy.current], log="my plan")
    return list(match.games.order_by("rotation"))


def assert_explained(answer, file):
    assert answer.status_code == 503
    assert "cannot be read: its file is" in answer.text
    assert file.name in answer.text


def test_a_replay_or_a_log(damage, games, bot, owner, browser_of, api_of):
    first, second = games
    log = second.seats.get(bot=bot).log
    damage(first.replay), damage(log)
    browser, api = browser_of(owner), api_of(owner)
    assert_explained(browser.get(f"/games/{first.pk}/frames/story/0"), first.replay)
    assert_explained(api.get(f"/api/v1/games/{first.pk}/replay"), first.replay)
    assert_explained(api.get(f"/api/v1/games/{second.pk}/logs/1"), log)
    page = browser.get(f"/games/{second.pk}/frames/logs/0")
    assert (page.status_code, log.name in page.text) == (200, True)

    archive = zipfile.ZipFile(io.BytesIO(api.get(f"/api/v1/bots/{bot.pk}/replays").getvalue()))
    whole = [f"game-{second.pk}.json", f"game-{first.pk}.seat0.log"]
    assert archive.namelist() == [*whole, "DAMAGED.txt"]
    assert archive.read("DAMAGED.txt").decode().count("the site's fault") == 2


def test_a_source_is_not_served(damage, bot, owner, browser_of, api_of):
    damage(source := bot.current.source)
    assert_explained(api_of(owner).get(f"/api/v1/bots/{bot.pk}/versions/1/source"), source)
    assert_explained(browser_of(owner).get(f"/bots/{bot.pk}/v1/source/"), source)


def test_a_bot_is_not_blamed_and_plays_again_once_its_source_is_back(
    damage, ladder, bot, greedy, worker, staff, browser_of
):
    restore, entry = damage(bot.current.source), ladder.entries.filter(version=bot.current)
    for _ in range(2):
        Match.between(ladder, [bot.current, greedy.current], batch=0).save()
    worker.work()
    Housekeeping().advance()
    assert set(Match.objects.values_list("status", flat=True)) == {Status.CANCELLED}
    assert "This is the site's fault" in entry.get().rest_reason
    assert bot.current.source.name in browser_of(staff).get("/status/").text

    restore()
    Housekeeping().advance()
    assert entry.get().rest_reason == ""
    advance(ladder, Capacity(workers=2))
    assert Match.objects.due().seating(bot.current_id).exists()


def test_a_check_waits_for_its_source_and_fails_no_upload(damage, owner, worker):
    version = making.upload(owner)
    damage(version.source)
    worker.work()
    check = version.checks.get()
    assert (check.status, check.version.status) == (Status.WAITING, "checking")
    assert version.source.name in check.error


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_saved_with_a_warning_and_a_failing_exit_code(games, tmp_path, monkeypatch):
    monkeypatch.setattr("hegemon.cli._site.load_django", lambda *_, **__: None)
    assert hegemon("backup", tmp_path / "good.tar.gz").exit_code == 0
    cut = [games[0].replay, games[0].seats.get(number=0).version.source]
    for file in cut:
        Path(file.path).write_bytes(Path(file.path).read_bytes()[:-9])
    result = hegemon("backup", tmp_path / "bad.tar.gz")
    assert (result.exit_code, (tmp_path / "bad.tar.gz").exists()) == (1, True)
    assert "had 2 damaged files" in result.stderr
    assert all(file.name in result.stderr for file in cut)
