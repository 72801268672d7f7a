import shutil
from importlib import metadata
from pathlib import Path

import pytest

from arena.games import files, watchdog
from arena.games.files import game_files, packages_of
from hegemon.bots.models import Bot
from hegemon.contests import setup
from hegemon.games.models import GameVersion
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Match
from hegemon.operations import installation
from hegemon.operations.hosting import add_game
from tests.platform import making
from tests.platform.contests import course

FIVE_AT_ONCE = "(1, 2, 3)", "(5, 1)"


def playing(ladder):
    return sorted(str(entry.version) for entry in ladder.entries.filter(active=True))


def test_a_game_gets_ladders_and_house_bots_of_its_own(heap, ladder):
    ladders = Ladder.objects.open().filter(game="heap")
    assert [each.slug for each in ladders] == ["heap-2p", "heap-3p"]
    assert playing(ladders[0]) == ["house:mcts", "house:random"]
    anchors = [each.version for each in ladders[0].entries.all() if each.as_entrant().anchor]
    assert [str(each) for each in anchors] == ["house:random"]
    assert not ladder.entries.filter(version__bot__game="heap").exists()


def test_the_same_files_again_change_nothing(heap, folder):
    again = folder()
    (again / ".notes").write_text("no part of the game")
    assert add_game(str(again)) == (heap, False, [], [])
    assert not add_game("civ").is_new


def test_a_machine_without_the_folder_gets_it_from_the_store(heap):
    shutil.rmtree(heap.source)
    assert "class Heap" in Path(heap.source, "game.py").read_text()


def test_only_the_games_own_files_are_stored(db, folder, client, settings):
    path = folder()
    settings.DATA = path / "data" / "site"
    for name in ("data/map.txt", "data/site/secret-key", "solution/main.py", ".env"):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text("x")
    stored = Path(add_game(str(path)).version.source)
    assert list(game_files(stored)) == ["data/map.txt", "game.py"]


def test_changed_rules_start_new_ratings_but_not_in_a_contest(heap, folder, owner, staff):
    contest = course.new_contest(staff, game="heap")
    version, old = making.passed_version(owner, game="heap"), Ladder.objects.get(slug="heap-2p")
    old_random = Bot.objects.house_of(heap).get(name="house:random")
    making.finished_match(old, [version, old_random.current])
    table = [line.entry_id for line in making.publish(old)]

    second, _, retired, _ = add_game(str(folder(*FIVE_AT_ONCE)))

    assert [each.slug for each in retired] == ["heap-2p-v1", "heap-3p-v1"]
    assert [line.entry_id for line in making.publish(retired[0])] == table
    new = Ladder.objects.get(slug="heap-2p")
    assert (new.game_version, playing(new)) == (second, ["house:mcts", "house:random", "scout v1"])
    assert not new.entries.filter(games__gt=0)
    assert not new.admits(old_random)
    assert Ladder.objects.get(slug=contest.slug).game_version == heap
    assert old_random.ladders.get() == contest.ladder
    with pytest.raises(Refused, match="ratings under other rules"):
        add_game(second.source, contests=[contest.slug])


def test_ratings_stay_on_request_and_old_replays_keep_their_rules(heap, folder, worker, client):
    ladder = Ladder.objects.get(slug="heap-2p")
    random = Bot.objects.house_of(heap).get(name="house:random").current
    Match.between(ladder, [random, random], batch=0).save()
    assert worker.work()

    second, _, retired, _ = add_game(str(folder(*FIVE_AT_ONCE)), keep_ratings=True)

    ladder.refresh_from_db()
    assert (retired, ladder.game_version, ladder.games.count()) == ([], second, 2)
    for game in ladder.games.all():
        assert "--game heap-v1" in client.get(game.get_absolute_url()).text


def test_new_words_keep_the_ratings_and_new_options_do_not(heap, folder):
    path = folder()
    (path / "rules.md").write_text("# Heap")
    assert add_game(str(path)).retired == []
    assert len(add_game(str(path), {"stones": 9}).retired) == 2
    assert Ladder.objects.get(slug="heap-2p").conditions.options == {"stones": 9}
    assert not add_game(str(path)).is_new  # the option holds until it is changed


def test_a_game_that_cannot_be_hosted_leaves_nothing(db, folder):
    with pytest.raises(Refused, match='anchor, "nobody"'):
        add_game(str(folder("perfect_information = True", "anchor = 'nobody'")))
    path = folder()
    (path / "bots" / "empty").mkdir(parents=True)
    (path / "bots" / "empty" / "notes.txt").write_text("to do")
    with pytest.raises(Refused, match="bots/empty"):
        add_game(str(path))
    assert not GameVersion.objects.filter(game="heap")


def test_a_contest_has_only_sizes_and_options_of_its_game(heap, staff):
    with pytest.raises(Refused, match="no table of 4"):
        course.new_contest(staff, game="heap", players=4)
    with pytest.raises(Refused, match="no option 'draft'"):
        setup.change(staff, course.new_contest(staff, game="heap"), {"options": {"draft": True}})


SHARED_OUT = 'self.options["stones"]', '60 // (self.options["stones"] - self.players)'


def test_options_must_start_a_game_at_every_table_size(db, folder):
    path = str(folder(*SHARED_OUT))
    with pytest.raises(Refused, match=r"3 players does not start with them.*ZeroDivisionError"):
        add_game(path, {"stones": 3})
    assert not GameVersion.objects.filter(game="heap").exists()
    assert add_game(path, {"stones": 4}).version.options == {"stones": 4}


def test_a_contests_options_must_start_a_game_at_its_table(db, folder, staff):
    add_game(str(folder(*SHARED_OUT)))
    with pytest.raises(Refused, match="ZeroDivisionError") as refusal:
        course.new_contest(staff, game="heap", options={"stones": 2})
    assert "game.py" not in str(refusal.value)
    contest = course.new_contest(staff, game="heap", options={"stones": 3})
    with pytest.raises(Refused, match="3 players does not start"):
        setup.change(staff, contest, {"players": 3})
    with pytest.raises(Refused, match="has no legal action"):
        setup.change(staff, contest, {"options": {"stones": 1}})


def test_options_that_hang_the_game_are_refused(db, folder, monkeypatch):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.5)
    path = folder("def view", "    while self.stones > 99: pass\n\n    def view")
    with pytest.raises(Refused, match=r"does not start with them.*took over"):
        add_game(str(path), {"stones": 100})


@pytest.mark.parametrize(
    ("chosen", "sizes", "then"),
    [
        ((2, 3), (3, 4), [3, 4]),
        ((2, 3), (2, 3, 4), [2, 3, 4]),
        ((2,), (3, 4), [3, 4]),
        ((2, 3), (3,), [3]),
        ((3,), (3, 4), [3]),
    ],
)
def test_bots_follow_a_change_of_table_sizes(heap, folder, owner, worker, chosen, sizes, then):
    ladders = Ladder.objects.filter(game="heap", players__in=chosen)
    version = making.passed_version(owner, ladders=ladders)
    moved = add_game(str(folder("(2, 3)", str(sizes)))).moved
    while worker.work():
        pass
    entries = version.entries.filter(active=True, ladder__retired=False)
    assert sorted(entry.ladder.players for entry in entries) == then
    version.refresh_from_db()
    is_told = "table sizes changed" in " ".join(version.notes)
    assert is_told == (moved == [version.bot]) == (then != list(chosen))


def test_an_upgrade_records_what_a_stored_game_imports(db, folder, monkeypatch):
    monkeypatch.setattr(files, "imported_packages", lambda folder: ())  # as the release stored it
    version = add_game(
        str(folder("    def view", "    def never(self): import click\n\n    def view"))
    ).version
    GameVersion.objects.update(packages=None)
    monkeypatch.setattr(installation.answers, "prepare_missing", lambda: None)
    monkeypatch.setattr(installation, "copy_words", lambda game: None)  # which would install it
    monkeypatch.setattr(installation, "update_rankings", lambda game: None)
    monkeypatch.setattr(installation, "install_house_bots", lambda game: None)
    installation.add_ladders_and_house_bots()
    version.refresh_from_db()
    assert packages_of(Path(version.source)) == (f"click=={metadata.version('click')}",)
