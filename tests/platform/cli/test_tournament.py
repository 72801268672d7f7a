import csv
import json
import shutil
import zipfile

import pytest

from arena.tournaments.output_folder import OutputFolder
from hegemon_kit.games import find_game
from tests.bots import source, write_bot
from tests.games import HEAP, PIG

from .commands import hegemon

FLAGS = ("--deals", 1, "--jobs", 1, "--move-ms", 2000)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("tournament")
    (bots := root / "bots").mkdir()
    write_bot(bots, "=first")
    write_bot(bots, "山田", decide="say(id=id, action=legal[-1 if 'end' in legal else 0])")
    write_bot(bots, "crasher", decide="raise KeyError('oops')")
    write_bot(bots, "copycat", decide="raise KeyError('oops')")
    (bots / "notes.pdf").write_bytes(b"%PDF")
    return root, hegemon("tournament", bots, "--out", root / "out", *FLAGS, "--seed", 1)


@pytest.fixture
def again(finished, tmp_path):
    """Runs the command once more, on a copy of the finished tournament."""
    shutil.copytree(finished[0], tmp_path, dirs_exist_ok=True)
    folders = (tmp_path / "bots", "--out", tmp_path / "out")
    return lambda *flags: hegemon("tournament", *folders, *FLAGS, "--seed", 1, *flags)


def test_it_writes_standings_for_excel_and_a_report_of_those_left_out(finished):
    root, result = finished
    assert result.exit_code == 0
    assert "2 entries, round-robin: 2 games" in result.stderr
    text = (root / "out/standings.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffrank,name,")
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert {(row["name"], row["games"]) for row in rows} == {("'=first", "2"), ("山田", "2")}
    report = (root / "out/report.txt").read_text(encoding="utf-8")
    assert all(part in report for part in ("== crasher (crash)", "oops", "== notes (bundle)"))
    assert report.endswith("== Identical source ==\n\ncopycat, crasher\n")


def test_its_archive_verifies_against_the_commitment_that_it_printed(finished, tmp_path):
    root, result = finished
    published = result.stderr.split("Commitment: ")[1].split()[0]
    archive = shutil.copy(root / "out/archive.zip", tmp_path / "download")
    verdict = hegemon("verify", archive, "--commitment", published)
    assert (verdict.exit_code, "OK, 2 games" in verdict.stdout) == (0, True)
    verdict = hegemon("verify", archive, "--commitment", "0" * 64)
    assert (verdict.exit_code, "published commitment" in verdict.stderr) == (1, True)
    verdict = hegemon("verify", root / "out/replays/000001-0.json", "--commitment", published)
    assert (verdict.exit_code, "not a tournament's archive" in verdict.stderr) == (1, True)


def test_the_archive_verifies_unpacked_and_zipped_again_by_a_mac(finished, tmp_path):
    shutil.unpack_archive(finished[0] / "out/archive.zip", folder := tmp_path / "mac/archive")
    (tmp_path / "mac/__MACOSX").mkdir()
    for litter in ("__MACOSX/._archive", "archive/.DS_Store", "archive/replays/.DS_Store"):
        (tmp_path / "mac" / litter).write_bytes(b"\0")
    zipped = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "mac")
    assert hegemon("verify", folder, zipped).stdout.count("OK, 2 games") == 2

    (folder / "replays/000001-1.json").rename(folder / "replays/000002-1.json")
    assert "its deal is not the one" in hegemon("verify", folder).stderr
    assert "name the archive's zip file" in hegemon("verify", finished[0] / "out").stderr


def test_after_a_crash_only_the_lost_games_are_played(again, tmp_path):
    kept = (tmp_path / "out/replays/000001-0.json").read_bytes()
    (tmp_path / "out/replays/000001-1.json").write_bytes(b'{"form')
    (tmp_path / "out/archive.zip").unlink()
    assert "1 played, 1 to play now" in again().stderr
    with zipfile.ZipFile(tmp_path / "out/archive.zip") as archive:
        assert archive.read("replays/000001-0.json") == kept
    assert hegemon("verify", tmp_path / "out/archive.zip").exit_code == 0


def test_ctrl_c_says_how_to_go_on(again, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "out/replays/000001-1.json").unlink()
    monkeypatch.setattr("arena.series.play_game", interrupt)
    result = again()
    assert (result.exit_code, "same command again" in result.stderr) == (130, True)


def test_it_does_not_go_on_with_other_flags_or_bots_or_beside_another_run(again, tmp_path):
    assert "began with --deals 1" in again("--deals", 2).stderr
    with OutputFolder(tmp_path / "out").locked():
        assert "another tournament is running" in again().stderr
    write_bot(tmp_path / "bots", "crasher")
    assert "added, removed or changed: crasher" in again().stderr
    (tmp_path / "out/start.json").unlink()
    assert "holds standings.csv from something else" in again().stderr


def test_one_begun_with_paired_deals_goes_on_with_them(tmp_path, monkeypatch):
    write_bot(tmp_path, "a")
    write_bot(tmp_path, "b")
    command = ("tournament", tmp_path, "--out", tmp_path / "out", *FLAGS, "--game", "liars_dice")
    with monkeypatch.context() as before:
        before.setattr(find_game("liars_dice"), "paired_deals", True)
        hegemon(*command)
    (tmp_path / "out/replays/000001-1.json").unlink()
    assert "1 played, 1 to play now" in hegemon(*command).stderr
    assert "Deals: paired" in hegemon("verify", tmp_path / "out/archive.zip").stdout
    shutil.rmtree(tmp_path / "out")
    hegemon(*command)
    assert "Deals: fresh" in hegemon("verify", tmp_path / "out/archive.zip").stdout


def test_a_house_bot_fills_a_short_table(tmp_path):
    write_bot(tmp_path, "a")
    write_bot(tmp_path, "b")
    flags = ("--format", "swiss", "--players", 3, *FLAGS)
    assert hegemon("tournament", tmp_path, "--out", tmp_path / "out", *flags).exit_code == 0
    replay = json.loads((tmp_path / "out/replays/000001-2.json").read_bytes())
    assert {player["name"] for player in replay["players"]} == {"a", "b", "house:greedy"}
    assert hegemon("verify", tmp_path / "out/archive.zip").exit_code == 0


def test_a_folders_game_is_played_with_its_options_and_only_the_user_names_its_code(tmp_path):
    write_bot(tmp_path, "a", decide="say(id=id, action=legal[0])")
    write_bot(tmp_path, "b", decide="say(id=id, action=legal[-1])")
    out = tmp_path / "out"
    command = ("tournament", tmp_path, "--out", out, "--game", HEAP, "--players", 3, *FLAGS)
    assert hegemon(*command, "--option", "stones=7").exit_code == 0
    replay = json.loads((out / "replays/000001-0.json").read_bytes())
    assert {player["name"] for player in replay["players"]} == {"a", "b", "house:random"}
    assert sum(move["action"] for move in replay["moves"]) == 7
    assert "to play now" not in hegemon(*command, "--option", "stones=7").stderr
    assert "began with --game heap --option stones=7" in hegemon(*command).stderr

    assert 'Options: {"stones": 7}' in hegemon("verify", out / "archive.zip", "--game", HEAP).stdout
    assert "name its folder with --game" in hegemon("verify", out / "archive.zip").stderr
    assert "of 'heap', not of pig" in hegemon("verify", out / "archive.zip", "--game", PIG).stderr

    shutil.unpack_archive(out / "archive.zip", folder := tmp_path / "unpacked")
    manifest = (folder / "tournament.json").read_text()
    (folder / "tournament.json").write_text(manifest.replace('"stones": 7', '"stones": 8'))
    assert "the plan's options" in hegemon("verify", folder, "--game", HEAP).stderr
    (folder / "tournament.json").write_text(manifest.replace('"heap"', json.dumps(HEAP)))
    assert "name its folder with --game" in hegemon("verify", folder).stderr


def test_too_few_bots_or_flags_that_clash_are_refused(tmp_path):
    def run(*flags):
        return hegemon("tournament", tmp_path, "--out", tmp_path / "out", *flags).stderr

    assert "holds 0 submissions" in run()
    (tmp_path / "a.pdf").write_bytes(b"%PDF")
    (tmp_path / "b.pdf").write_bytes(b"%PDF")
    assert "for 2 or 3 players, not 4" in run("--game", HEAP, "--players", 4)
    assert "0 bots passed the check" in run()
    assert "2 submissions did not run" in (tmp_path / "out/report.txt").read_text()


def test_it_takes_a_learning_platforms_zip_and_resumes_with_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("Ada Li_1_assignsubmission_file/main.py", source())
        archive.writestr("Bo Ng_2_assignsubmission_file/bot.py", source())
        archive.writestr("Cy Ox_3_assignsubmission_onlinetext/onlinetext.html", "Sorry")
    command = ("tournament", tmp_path / "all.zip", "--out", tmp_path / "out", *FLAGS)
    result = hegemon(*command)
    assert "A download from Moodle, with 3 submissions." in result.stderr
    assert "Cy Ox is left out: The submission has no files" in result.stderr
    assert all(name in result.stdout for name in ("Ada Li", "Bo Ng"))
    assert hegemon(*command).stdout == result.stdout
