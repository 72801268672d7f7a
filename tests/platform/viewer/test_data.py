import json
from dataclasses import replace

import pytest

from arena.players.logs import Passage
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.reports.report import Report
from engine.civ.cards import NAMES
from hegemon.web.viewer.assets import LIVE_SCRIPTS, SCRIPTS, STATIC, STYLES, SYMBOLS
from hegemon.web.viewer.data import Private, viewer_data
from hegemon_kit.playthrough import Forfeit

from .games import drawn, played, reference_games


def frames_by_anchor(replay):
    return {frame["anchor"]: frame for frame in drawn(replay)["frames"]}


def test_the_frames_add_up_to_what_a_second_implementation_showed_each_bot():
    for reference in reference_games()[::8]:
        position, before_moves = {}, []
        for frame in drawn(Replay.from_json(reference["replay"]))["frames"]:
            if "seats" in frame and "forfeit" not in frame:
                before_moves.append(position)
            position = position | frame.get("changes", {})

        for position, decision in zip(before_moves, reference["decisions"], strict=True):
            view = decision["view"]
            assert position["ages"] == view["deck"]
            assert position["discard"] == [view["discard"][name] for name in NAMES]
            assert position[f"hand{decision['seat']}"] == list(map(view["hand"].count, NAMES))
            for seat, player in enumerate(view["players"]):
                assert position[f"area{seat}"] == [player["area"][name] for name in NAMES]
                for kind in ("embargoes", "democracies"):
                    assert list(position[f"{kind}{seat}"]) == list(map(player[kind].count, NAMES))


def test_a_frame_holds_only_what_its_move_changed():
    _, first, *_ = drawn(played())["frames"]
    assert set(first["changes"]) == {"area0", "hand0", "majorities0", "race"}
    assert first["changes"]["race"] == [[7, 8], [1, 0]]


def test_a_sentence_is_kept_apart_only_for_seats_that_saw_less():
    frames = drawn(played(3))["frames"]
    draw = next(frame for frame in frames if "ends the turn and draws" in frame["text"])
    assert draw["seen"] == dict.fromkeys("12", "Ada ends the turn and draws 1 card.")
    assert "seen" not in frames[1]


def test_an_onlooker_gets_no_notes():
    assert list(viewer_data(played())["parts"]) == ["story/0", "logs/0"]
    assert drawn(played(), "logs") == {}


def test_an_owner_gets_the_log_clock_and_choices_of_its_own_decisions_only():
    replay = played()
    log = [Passage("start", "hello\n"), Passage(0, "a\x1b[2J"), Passage(0, "b"), ("end", "bye")]
    private = {0: Private(log)}

    logs = {"start": "hello", "0": "a\\x1b[2Jb", "end": "bye"}
    assert drawn(replay, "logs", private=private) == {"0": {"log": logs}}
    notes = drawn(replay, "moves0", private=private)
    assert notes["1"] == {
        "action": replay.moves[0].action,
        "legal": list(next(replay.positions()).legal()),
        "ms": 0.25,
        "bank_ms": 5000,
    }
    assert [int(frame) - 1 for frame in notes] == [
        number for number, move in enumerate(replay.moves) if move.seat == 0
    ]


def test_a_forfeit_has_its_moves_number_and_its_report_and_the_stand_in_follows():
    replay = played(3, forfeits=[(20, "timeout")])
    seat, frames = replay.forfeits[0].seat, frames_by_anchor(replay)
    private = {seat: Private([], Report("timeout", "Too slow.", "Think less.", sent="{}"))}

    assert frames["20"]["forfeit"]
    assert drawn(replay, "logs", private=private)[str(seat)]["report"]["summary"] == "Too slow."
    assert "stand-in" in frames["20.1"]["text"]
    last_note = max(map(int, drawn(replay, f"moves{seat}", private=private)))
    assert list(frames)[last_note] == "20"


def test_without_its_report_an_illegal_move_still_shows_what_was_legal():
    notes = drawn(played(forfeits=[(0, "illegal")]), "moves0", private={0: Private([])})
    assert notes == {"1": {"legal": list(next(played().positions()).legal())}}


def test_a_game_that_no_bot_turned_up_for_has_a_frame_for_each_forfeit():
    replay = replace(
        played(3),
        moves=[],
        forfeits=[Forfeit(seat, 0, "crash") for seat in range(3)],
        result={"reason": "forfeit", "ranks": [1, 1, 1], "majorities": [0, 0, 0]},
    )
    assert list(frames_by_anchor(replay)) == ["start", "0", "0.1", "0.2", "end"]


def test_names_are_short_printable_and_never_blank():
    data = viewer_data(played(3, names=["x" * 100_000, " ", "a\nb\u202e\ud800"]))
    names = [player["name"] for player in data["players"]]
    assert names == ["x" * 80 + "…", "Seat 1", "a b\\u202e\\ud800"]
    assert len(json.dumps(drawn(played(names=["x" * 100_000, "y"])))) < 100_000


def test_a_replay_that_breaks_the_rules_is_refused():
    replay = played()
    with pytest.raises(InvalidReplay, match="not over"):
        viewer_data(replace(replay, moves=replay.moves[:5]))


def test_every_script_is_listed_and_everything_listed_exists():
    on_disk = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.js")}
    assert {*SCRIPTS, *LIVE_SCRIPTS} == on_disk
    assert all((STATIC / name).is_file() for name in (*STYLES, SYMBOLS))
