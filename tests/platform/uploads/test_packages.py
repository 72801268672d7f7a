import io
import json
import zipfile

import pytest

from hegemon.bots.built_bots import BuiltBots
from hegemon.uploads import receiving
from hegemon_kit.games import find_game
from sandbox.choice import open_sandbox
from sandbox.options import Options
from tests import bots
from tests.platform.cli.commands import hegemon

NEEDS_OWL = bots.source(before="import owl\nassert owl.version == '1.0'")


@pytest.fixture(autouse=True)
def owl(package_index, monkeypatch, tmp_path):
    package_index.publish("owl", "1.0")
    monkeypatch.setenv("HEGEMON_BOT_PACKAGES", "owl")
    monkeypatch.setenv("HEGEMON_SANDBOX_CACHE", str(tmp_path / "cache"))


def upload(owner, ladder, source, requirements):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("main.py", source)
        archive.writestr("requirements.txt", requirements)
    return receiving.upload(owner, "bot", content, "bot.zip", ladders=[ladder])


def test_a_version_keeps_its_packages_on_another_machine(
    owner, ladder, worker, browser_of, api_of, package_index, tmp_path
):
    version = upload(owner, ladder, NEEDS_OWL, "owl\npandas")
    worker.work()
    version.refresh_from_db()
    assert (version.status, version.packages) == ("passed", ["owl==1.0"])
    page = browser_of(owner).get(version.get_absolute_url()).text
    assert "Packages: owl==1.0" in page
    assert "Not installed: &quot;pandas&quot;" in page
    assert "owl==1.0" in api_of(owner).get(f"/api/v1/bots/{version.bot_id}").text

    package_index.publish("owl", "2.0")
    with open_sandbox("local", Options(tmp_path / "elsewhere")) as sandbox:
        assert BuiltBots(sandbox).contestant(version, "civ").program.packages == ("owl==1.0",)


def test_a_failure_names_the_line_that_was_ignored(owner, ladder, worker):
    version = upload(owner, ladder, bots.source(before="import lib"), "-e ./lib")
    worker.work()
    version.refresh_from_db()
    assert 'Ignored in the requirements: "-e ./lib"' in version.report.cure


def test_a_version_waits_while_its_packages_cannot_be_fetched(owner, ladder, worker):
    version = upload(owner, ladder, NEEDS_OWL, "scipy")
    worker.work()
    version.refresh_from_db()
    assert (version.status, version.packages) == ("checking", None)


def test_a_games_packages_reach_its_bots_and_a_rerun_takes_the_recorded_versions(
    package_index, monkeypatch, tmp_path
):
    monkeypatch.setattr(find_game("civ"), "bot_packages", ("owl",))
    (bot := tmp_path / "bot.py").write_text(NEEDS_OWL)
    hegemon("play", bot, "house:random", "--seed", 1, "--replays", tmp_path)
    players = json.loads((tmp_path / "0001.json").read_text())["players"]
    assert [player["packages"] for player in players] == [["owl==1.0"]] * 2

    package_index.publish("owl", "2.0")
    monkeypatch.setenv("HEGEMON_SANDBOX_CACHE", str(tmp_path / "elsewhere"))
    assert hegemon("rerun", tmp_path / "0001.json", bot).exit_code == 0
