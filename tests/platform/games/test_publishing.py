"""A game's secrets stay on the site, unless its `public_files` names them."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from arena.kit import add_kit
from arena.rules.publishing import OLD_FOLDER_MARK
from hegemon.bots.models import Bot
from hegemon.games.models import GameVersion
from hegemon.lib.refusals import Refused
from hegemon.operations.game_warnings import game_warnings
from hegemon.operations.hosting import add_game
from hegemon_kit.rules import GameError
from tests.arena.test_fairness import SECRETS, game

FLAG = "perfect_information = True"
BOT = "from hegemon_kit import run\nrun(lambda decision: 1)"
FILES = {
    "rules.md": "# Heap",
    "starters/python/main.py": BOT,
    "bots/solution.py": BOT,
    "bots/easy.py": BOT,
    "data/answers.txt": "21",
    "data/maps/one.txt": "21",
    "review/judge.py": "class Judge: pass",
}
ALWAYS = ["game.py", "rules.md", "starters/python/main.py"]
READS = 'self.stones = int(open(__file__.replace("game.py", "data/maps/one.txt")).read())'


@pytest.fixture
def course_game(db, folder):
    def course_game(public="()", old="", new=""):
        path = folder(FLAG, f"{FLAG}\n    public_files = {public}")
        (path / "game.py").write_text((path / "game.py").read_text().replace(old, new))
        for name, text in FILES.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
        return path

    return course_game


def downloaded(client):
    urls = "/game/heap/folder.zip", "/api/v1/hosted-games/heap/folder"
    page, api = (zipfile.ZipFile(io.BytesIO(client.get(url).getvalue())) for url in urls)
    assert page.namelist() == api.namelist()
    return sorted(page.namelist())


def in_a_sandbox(version, folder):
    add_kit(folder, version.source)
    rules = folder / "hegemon_kit/game_in_play"
    return sorted(str(path.relative_to(rules)) for path in rules.rglob("*") if path.is_file())


def readable_house_bots(client):
    bots = Bot.objects.filter(game="heap").order_by("name")
    urls = {bot.name: f"/api/v1/bots/{bot.pk}/versions/1/source" for bot in bots}
    return [name for name, url in urls.items() if client.get(url).status_code == 200]


def test_by_default_only_the_rules_and_the_starters_are_public(course_game, client, tmp_path):
    version = add_game(str(course_game())).version
    assert downloaded(client) == ALWAYS
    assert in_a_sandbox(version, tmp_path / "bot") == ["game.py"]
    assert readable_house_bots(client) == ["house:mcts", "house:random"]
    assert list(game_warnings()) == []


def test_public_files_names_folders_and_files(course_game, client, tmp_path):
    version = add_game(str(course_game('("data/maps/", "bots/easy.py")'))).version
    assert downloaded(client) == ["bots/easy.py", "data/maps/one.txt", *ALWAYS]
    assert in_a_sandbox(version, tmp_path / "bot") == ["data/maps/one.txt", "game.py"]
    assert readable_house_bots(client) == ["house:easy", "house:mcts", "house:random"]


@pytest.mark.parametrize("public", ['"data"', '("secrets",)', "(1,)"])
def test_a_mistake_in_public_files_is_named(course_game, public):
    with pytest.raises(GameError, match="needs a line such as public_files"):
        add_game(str(course_game(public)))


def test_rules_that_bots_copy_must_not_need_a_private_file(course_game):
    start = 'self.stones = self.options["stones"]'
    with pytest.raises(Refused, match=r"(?s)need a file that is not public.*data/maps/one\.txt"):
        add_game(str(course_game("()", start, READS)))
    assert add_game(str(course_game('["data"]', start, READS))).is_new


def test_a_game_that_would_tell_bots_its_deck_is_refused(db, tmp_path):
    with pytest.raises(Refused, match="Every bot could read it"):
        add_game(game(tmp_path / "game", **SECRETS["a shuffled deck"]))


def test_an_old_version_keeps_its_data_in_sandboxes_and_the_staff_are_told(
    course_game, client, tmp_path
):
    add_game(str(course_game()))
    GameVersion.objects.filter(game="heap").update(predates_public_files=True)
    assert downloaded(client) == [OLD_FOLDER_MARK, *ALWAYS]
    assert "data/answers.txt" in in_a_sandbox(
        GameVersion.objects.get(game="heap"), tmp_path / "bot"
    )
    [warning] = game_warnings()
    assert "data/ of heap v1 is not in its download" in warning


def test_the_staff_are_told_of_an_error_that_bots_met_until_it_is_fixed(course_game):
    add_game(str(course_game())).version.note_minor_fault("A bot played on", "ZeroDivisionError")
    [warning] = game_warnings()
    assert "ZeroDivisionError" in warning
    add_game(str(course_game('["data"]')), keep_ratings=True)
    assert list(game_warnings()) == []


def test_the_stored_copy_has_its_judge_and_its_programs(course_game):
    path = course_game()
    first = add_game(str(path)).version
    (path / "data/answers.txt").chmod(0o755)
    stored = Path((second := add_game(str(path)).version).source)
    assert (second.number, second.season) == (2, first.season)
    assert (stored / "review/judge.py").is_file()
    assert [os.access(stored / name, os.X_OK) for name in ("data/answers.txt", "game.py")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_rules_page_is_read_as_it_was_saved(db, folder, client, encoding):
    path = folder()
    (path / "Rules.md").write_bytes("# Haufen\r\n\r\nWer die meisten Münzen hat.".encode(encoding))
    add_game(str(path))
    assert "meisten Münzen" in client.get("/rules/?game=heap").text
