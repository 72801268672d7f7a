"""Openings: which games have them, how they are drawn, and how books are read."""

import gzip
import io
import zipfile
from dataclasses import replace

import pytest

from arena.books import read_book
from arena.deals import Deal, Opening, Openings
from arena.games import find_game
from arena.players.player import Conditions
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.recording import Recording
from arena.replays.story import narrate
from arena.rerun import transcript
from arena.rules.openings import InvalidOpenings, dealt, usual_openings
from hegemon_kit import compare, games
from hegemon_kit.openings import random_opening, usual_length
from tests.games import HARVEST, HEAP, NIM, PIG, SEALED_BIDS

FOUR, CHESS = "connect_four", "openspiel:chess"
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"


def played(game=FOUR, openings=None, seed=0):
    conditions = Conditions(game, openings=Openings(4) if openings is None else openings)
    recording = Recording.new(["a", "b"], conditions, Deal.from_seed(seed, 0))
    while seats := recording.waiting():
        recording.answer(seats[0], recording.game.legal()[0], 1)
    return recording.replay


@pytest.mark.parametrize(
    ("game", "players", "moves"),
    [(FOUR, 2, 4), (HEAP, 3, 6), (PIG, 2, 0), (SEALED_BIDS, 2, 0), (HARVEST, 1, 0), (NIM, 2, 0)],
)
def test_only_open_games_of_rivals_without_chance_have_them_by_default(game, players, moves):
    assert usual_length(games.find_game(game), players, {}) == moves


def test_a_secret_gives_the_same_opening_in_every_release():
    rules = find_game(FOUR)
    usual = usual_openings(rules, 2, {})
    drawn = [dealt(rules, 2, {}, usual, Deal.from_seed(1, deal))[1].moves for deal in range(3)]
    assert drawn == [[2, 5, 5, 3], [6, 6, 5, 4], [3, 2, 1, 1]]


def test_no_opening_leaves_a_win_in_a_few_moves():
    rules = games.find_game(HEAP)
    for stones, most_taken in (12, 3), (5, 0):  # from 8 stones or fewer, someone wins in 4 moves
        start = rules(2, {"options": {"stones": stones}})
        taken = {sum(random_opening(start, 4, str(seed))) for seed in range(20)}
        assert max(taken) == most_taken


def test_a_bot_learns_the_opening_as_events_and_is_not_asked_for_it():
    replay = load_replay(dump_replay(played()))
    _, first, *_ = transcript(replay, 0)
    assert (replay.opening, first["id"]) == (4, 4)
    assert first["events"] == [
        {"seat": move.seat, "action": move.action} for move in replay.moves[:4]
    ]
    chapters = [line.chapter for line in narrate(replay).lines[3:5]]
    assert chapters == ["Opening, from the deal", "The players take over"]
    assert Recording.taken_over(replay, 2, "cd").replay.opening == 2
    with pytest.raises(InvalidReplay, match="its opening must be"):
        load_replay(dump_replay(replace(replay, opening=99)))


def test_the_kit_tells_fixed_bots_apart():
    def takes_a_win(decision):
        for column in decision.legal:
            (game := decision.sample()).apply(column)
            if game.result:
                return column
        return first(decision)

    def first(decision):
        return decision.legal[len(decision.events) * 3 % len(decision.legal)]

    assert compare(takes_a_win, first, game=FOUR, seed=1).verdict == "better"
    assert compare(takes_a_win, first, game=FOUR, seed=1, openings=0).verdict == "undecided"


def test_replays_make_a_book_even_when_zipped():
    own, whole = played(), played(openings=Openings())
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.json.gz", gzip.compress(dump_replay(own)))
        archive.writestr("same.json", dump_replay(own))
        archive.writestr("b.json", dump_replay(whole))
        archive.writestr("b.seat0.log", "thinking")
    book = read_book([("games.zip", zipped.getvalue())], FOUR, 2, {}).book
    assert book == (Opening([move.action for move in own.moves[:4]]), Opening([0] * 6))


@pytest.mark.parametrize(
    ("game", "content", "message"),
    [
        (FOUR, b"1. e4 e5 *", "only for openspiel:chess"),
        (FOUR, b"PK\3\4 cut", "cannot be unpacked"),
        ("liars_dice", b"", "it has secrets"),
        (CHESS, b"", "holds no opening"),
        (CHESS, b"1. e4 *\n1. e4 e4 *", "book, game 2: 'e4' is not a legal move"),
        (CHESS, f"{AFTER_E4}\n8/8/8/8/8/8/P7/8 w - -".encode(), "line 2: .* is not a position"),
        (CHESS, b"7k/5Q2/6K1/8/8/8/8/8 b - -", "line 1: it ends the game"),
    ],
)
def test_a_bad_book_is_told_where(game, content, message):
    if game == CHESS:
        pytest.importorskip("pyspiel")
    with pytest.raises(InvalidOpenings, match=message):
        read_book([("book", content)], game, 2, {})


def test_pgn_is_read_as_people_write_it():
    pytest.importorskip("pyspiel")
    pgn = f"""[Event "A \\"] (1-0"]\r\n[Result "*"]\r\n
    1.e4! {{1-0 (}} e5 (1... c5 (1... e6) 2. c3) $1
    2. Nf3 ; Nc3\n2... Nc6 3. Bc4 Bc5 4. 0-0 1/2-1/2
    [Event "No result"]\n1 d4 d5
    [SetUp "1"] [FEN "{AFTER_E4} 0 1"]\n1... c5 *"""
    book = read_book([("book.pgn", pgn.encode("utf-16"))], CHESS, 2, {}).book
    lines = [played(CHESS, Openings(book=(line,))) for line in book]
    names = [" ".join(line.record["names"][: line.opening]) for line in lines]
    assert names == ["e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "d4 d5", "c5"]


def test_a_game_from_an_epd_position_verifies_and_tells_its_bots():
    pytest.importorskip("pyspiel")
    openings = read_book([("a.epd", f'{AFTER_E4} id "B00";\n\n'.encode())], CHESS, 2, {})
    replay = load_replay(dump_replay(played(CHESS, openings)))
    start, first, *_ = transcript(replay, 0)
    assert (start["position"], first["id"]) == (AFTER_E4, 0)
    assert first["view"]["text"].startswith(AFTER_E4)
