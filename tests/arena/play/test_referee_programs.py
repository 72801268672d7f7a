"""Games whose rules are a program in the sandbox, with JSON bots and with text bots."""

from dataclasses import replace
from functools import partial

import pytest

from arena import contestants
from arena.check import check
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.recording import Recording
from arena.replays.story import narrate
from arena.reports.diagnosis import explain
from arena.rerun import transcript
from arena.rules import program
from hegemon_kit.game import Confirmation
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError
from tests.bots import source
from tests.games import NIM, NIM_TEXT, changed_referee
from tests.platform.viewer.games import drawn

ONE = source(decide="say(id=id, action=1)")
CRASH = source(decide="1 / 0")
TEXT = "import time\nseat = input()\nwhile True:\n    stones = int(input())\n    ANSWER"
PERFECT = TEXT.replace("ANSWER", "print(stones % 4 or 1)")


@pytest.fixture
def changed(tmp_path):
    return partial(changed_referee, tmp_path / "game")


@pytest.fixture
def played(local_sandbox, tmp_path):
    def played(game, *sources, clock=None):
        seats = []
        for seat, code in enumerate(sources):
            (path := tmp_path / f"bot{seat}.py").write_text(code)
            seats.append(contestants.load(local_sandbox, path, game))
        fixture = Fixture(seats, Deal.from_seed(1, 0), Conditions(game, clock or Clock()))
        record = play_game(local_sandbox, fixture)
        load_replay(dump_replay(record.replay), game).confirm(local_sandbox)
        return fixture, record

    return played


def test_a_requirement_that_cannot_be_installed_is_named(played, changed, tmp_path):
    game = changed("pass")
    (tmp_path / "game/requirements.txt").write_text("pettingzoo[classic]")
    with pytest.raises(GameError, match=r"requirements\.txt cannot have .*classic"):
        played(game, ONE, ONE)


def test_its_replay_opens_without_the_referee(played):
    _, record = played(NIM, ONE, ONE)
    replay = load_replay(dump_replay(record.replay))
    stones = len(replay.moves)

    assert replay.result["scores"] == [stones % 2, 1 - stones % 2]
    assert replay.caveat().verdict is Confirmation.UNCHECKED
    assert narrate(replay).lines[0].text == "bot0 chooses 1."
    assert f"{stones} stones" in "".join(drawn(replay, "all"))
    _, question, *_ = transcript(replay, 1)
    assert (question["view"], question["events"]) == (
        {"stones": stones - 1},
        [{"seat": 0, "action": 1}],
    )


def test_only_the_referee_can_tell_a_forged_game(played, local_sandbox):
    replay = played(NIM, ONE, ONE)[1].replay
    first, *rest = replay.moves
    with pytest.raises(InvalidReplay, match="the legal actions are: 1, 2, 3"):
        replace(replay, moves=[first._replace(action=4), *rest], source=None).verify()
    forged = replace(replay, moves=[first._replace(action=2), *rest])
    forged.verify()
    with pytest.raises(InvalidReplay, match="message 2 of the referee differs"):
        forged.confirm(local_sandbox)


@pytest.mark.parametrize("record", [{"referee": "!"}, {"referee": 7}, {"declared": {"name": 1}}])
def test_a_damaged_record_is_refused(played, record):
    replay = played(NIM, ONE, ONE)[1].replay
    with pytest.raises(InvalidReplay):
        replace(replay, record=replay.record | record, source=None).verify()


def test_a_record_cannot_stand_in_for_a_bundled_game(played):
    with pytest.raises(InvalidReplay, match="set-up"):
        replace(played(NIM, ONE, ONE)[1].replay, game="civ", source=None).verify()


def test_the_referee_is_told_a_fault_and_has_the_last_word_on_the_scores(played):
    result = played(NIM, ONE, CRASH)[1].replay.result
    assert result == {"reason": "forfeit", "ranks": [1, 2], "scores": [0, -9]}


def test_three_play_on_when_one_forfeits(played):
    replay = played(NIM, ONE, CRASH, ONE)[1].replay
    assert (replay.forfeits, replay.result["ranks"][1]) == ([(1, 1, "crash")], 3)
    assert {move.action for move in replay.moves if move.seat == 1} == {None}


def test_the_referee_may_judge_an_action_itself(played, changed):
    game = changed('del ask["legal"]')
    fixture, record = played(game, ONE, source(decide="say(id=id, action=7)"))
    assert (record.replay.forfeits, record.ranks) == ([(1, 2, "illegal")], [1, 2])
    assert explain(fixture, record, 1).cure == "The game says: 7 is too many."
    assert [frame.get("forfeit") for frame in drawn(record.replay)["frames"]][-2]
    with pytest.raises(InvalidReplay, match="one that the referee declared is missing"):
        replace(record.replay, forfeits=[]).verify()


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("1 / (number - 3)", "(?s)in place of message 3, the referee exited.*ZeroDivisionError"),
        ("number == 2 and input()", "message 2, the referee wrote no whole line in 1 s"),
        ("print('thinking', flush=True)", "(?s)message 1 .* breaks the protocol.*It was: thinking"),
        ("print('x' * 9 * 2**20)", "wrote a line of more than 8 MiB"),
        ("hoard = b'x' * 2**31", "memory|MemoryError"),
        ("seat = 5", "the seats are 0 to 1"),
        ("ask['legal'] = []", r"message 1 .*length >= 1 - at `\$.ask\[...\].legal`"),
        ("ask['text'] = 'hello'", 'game.toml has no bots = "text"'),
        ("say(scores=[1])", '"scores" must have a number for each of 2 seats'),
        ("say(picture=picture)", 'must have "ask"'),
        ("syntax error", "(?s)The referee does not build.*line 18"),
    ],
)
def test_a_referees_fault_is_named_and_is_no_bots(played, changed, monkeypatch, code, complaint):
    monkeypatch.setattr(program, "STEP_SECONDS", 1 if "input" in code else 10)
    with pytest.raises(GameError, match=complaint):
        played(changed(code), ONE, ONE)


@pytest.mark.parametrize(
    ("declared", "complaint"),
    [
        ("colour = 1", "has no key 'colour'"),
        ('bots = "xml"', 'must be "json" or "text"'),
        ('bots = "text"\nrandom_bot = true', "house:random cannot play text"),
        ("default_clock = [1]", "default_clock must be"),
        ('public_files = "data"', "must be a list of texts"),
        ("name = 'twice'", "cannot be read as TOML"),
    ],
)
def test_a_slip_in_its_declarations_is_named(changed, declared, complaint):
    with pytest.raises(GameError, match=complaint):
        find_game(changed(declared=declared))


def test_it_has_sides_and_a_ranking_as_any_game(played, changed):
    game = changed(declared='ranked_by = "score"\nseats_by_side = [[0, 2], [1]]')
    replay = load_replay(dump_replay(played(game, ONE, ONE, ONE)[1].replay))
    assert replay.verify().contest_shape[:2] == (((0, 2), (1,)), "score")


def test_a_game_waits_for_its_referee_and_goes_on_in_another_process(local_sandbox):
    stored = Recording.new(["a", "b"], Conditions(NIM), Deal.fresh()).replay
    while not stored.result:
        with program.conversation(local_sandbox, NIM, stored.record) as referee:
            stored = Recording(stored, referee=referee).replay
        offline = Recording(stored)
        for seat in offline.waiting():
            assert offline.answer(seat, offline.game.legal()[-1]) is None
            assert offline.waiting() == ()
        stored = offline.replay
    stored.confirm(local_sandbox)
    again = Recording.taken_over(stored, 1, ["c", "d"])
    again.answer(1, 1)
    assert again.waiting() == ()  # and not the old game's next question


def test_text_bots_play_unchanged_and_their_start_is_off_the_clock(played):
    slow_start = f"import time; time.sleep(0.6)\n{PERFECT}"
    _, record = played(NIM_TEXT, slow_start, PERFECT, clock=Clock(400, 0))
    assert (record.faults, record.ranks) == ({}, [1, 2])
    assert narrate(record.replay).lines[2].text == "bot0 answers 3."


@pytest.mark.parametrize(
    ("answer", "reason", "words"),
    [
        ("print('I take', stones)", "illegal", "The referee says: take 1 to 3"),
        ("print(1); stones < 9 and 1 / 0", "crash", "ZeroDivisionError"),
        ("print(1) if stones > 9 else input()", "timeout", "read no more than it is sent"),
    ],
)
def test_a_text_bots_failure_is_explained(played, answer, reason, words):
    fixture, record = played(NIM_TEXT, TEXT.replace("ANSWER", answer), PERFECT, clock=Clock(400, 0))
    report = explain(fixture, record, 0)
    assert (report.reason, record.ranks, report.sent.isdecimal()) == (reason, [2, 1], True)
    assert words in str(report)


def test_a_text_bots_late_answer_is_dropped(played, changed):
    game = changed(declared='default_action = "1\\n"', like=NIM_TEXT)
    late = "print(1) if stones > 9 else print('3\\n2') if stones == 7 else stones < 7 and print(2)"
    other = TEXT.replace("ANSWER", "print(1)")
    _, record = played(game, TEXT.replace("ANSWER", late), other, clock=Clock(400, 0))
    own = [(move.action, move.default) for move in record.replay.moves[2:] if move.seat == 0]
    assert own[:3] == [("1\n", None), ("1\n", "timeout"), ("2\n", None)]


def test_with_no_house_bot_an_upload_is_checked_against_itself(local_sandbox, tmp_path):
    reports = []
    for code in (PERFECT, TEXT.replace("ANSWER", "print(9 if seat == '1' else 1)")):
        (tmp_path / "bot.py").write_text(code)
        bot = contestants.load(local_sandbox, tmp_path / "bot.py", NIM_TEXT)
        reports.append(check(local_sandbox, bot, [(2, Conditions(NIM_TEXT))]))
    assert (reports[0], "in seat 1" in reports[1].summary) == (None, True)


def test_it_may_announce_what_a_move_led_to(played, changed):
    code = 'say = lambda **m: print(json.dumps(m | {"announce": "[seat 1] sighs."}), flush=True)'
    _, record = played(changed(code), ONE, ONE)
    assert narrate(record.replay).lines[0].text == "bot0 chooses 1. bot1 sighs."
