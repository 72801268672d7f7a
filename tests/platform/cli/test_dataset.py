from dataclasses import replace
from random import Random

import numpy as np
import pytest

from arena.replays.files import ReplayFolder
from arena.replays.format import Participant
from arena.replays.replay import Replay
from hegemon_kit.encoding import action_names, encode
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Forfeit, Move
from hegemon_kit.rules import score

from .commands import hegemon


def random_replay(name="civ", players=2, forfeit_at=None):
    random, rules, moves = Random(players), find_game(name), []
    setup = rules.new_setup(players, random.shuffle)
    game = rules(players, setup)
    while not game.result:
        if len(moves) == forfeit_at:
            game.forfeit(0)
        stands_in = game.seat in game.forfeited
        action = game.stand_in_action() if stands_in else random.choice(game.legal())
        moves.append(Move(game.seat, action))
        game.apply(action)
    names = [Participant(f"bot{seat} v2") for seat in range(players)]
    forfeits = [Forfeit(0, forfeit_at, "crash")] if forfeit_at else []
    return Replay(name, names, setup, moves, forfeits, game.result.to_json())


@pytest.fixture
def run(tmp_path):
    def run(replays, *flags):
        for number, replay in enumerate(replays):
            ReplayFolder(tmp_path).save(number, replay, [[]])
        return hegemon("dataset", tmp_path, "--out", tmp_path / "rows.npz", *flags)

    return run


def test_a_row_is_what_its_seat_saw_and_chose_and_scored(run, tmp_path):
    replay = random_replay(players=3)
    count = len(replay.moves)
    assert f"Wrote {2 * count} rows from 2 games" in run([replay, replay]).stdout
    rows = dict(np.load(tmp_path / "rows.npz"))
    assert rows["game"].tolist() == [0] * count + [1] * count
    for at, (move, game) in enumerate(zip(replay.moves, replay.positions(), strict=False)):
        names = np.array(action_names(move.seat, 3))
        assert rows["observation"][at].tolist() == encode(game.view(move.seat), move.seat)
        assert set(names[rows["mask"][at]]) == set(game.legal())
        assert (names[rows["action"][at]], rows["seat"][at]) == (move.action, move.seat)
        assert rows["score"][at] == score(replay.result["ranks"], move.seat)


def test_one_bot_can_be_chosen_and_its_stand_in_is_not_it(run, tmp_path):
    replay = random_replay(players=3, forfeit_at=30)
    run([replay], "--bot", "BOT0")
    own = [move for move in replay.moves[:30] if move.seat == 0]
    assert np.load(tmp_path / "rows.npz")["seat"].tolist() == [0] * len(own)


def test_it_works_for_any_game_with_an_encoding(run, tmp_path):
    replay = random_replay("connect_four")
    run([replay])
    rows = np.load(tmp_path / "rows.npz")
    assert rows["action"].tolist() == [move.action for move in replay.moves]
    assert rows["observation"].sum(axis=1).tolist() == list(range(len(replay.moves)))


@pytest.mark.parametrize(
    ("replays", "flags", "cause"),
    [
        ([random_replay(), random_replay(players=3)], [], "see --players"),
        ([random_replay()], ["--bot", "other"], "are: bot0 v2, bot1 v2"),
        ([random_replay()], ["--players", 3], "No replay fits"),
        ([random_replay("liars_dice")], [], "Add encoding.py"),
        ([replace(random_replay(), moves=[Move(0, "end")])], [], "0000.json: move 0"),
        ([random_replay()], ["--out", "0000.json"], "must end in .npz"),
    ],
)
def test_what_cannot_become_rows_is_named_and_nothing_is_written(
    run, tmp_path, replays, flags, cause
):
    result = run(replays, *flags)
    assert (result.exit_code > 0, cause in result.stderr) == (True, True)
    assert not list(tmp_path.glob("*.npz"))
