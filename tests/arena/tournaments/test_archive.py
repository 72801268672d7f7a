import hashlib
import hmac
import io
import json
import random
import zipfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from arena.replays.files import dump_replay
from arena.replays.format import Participant
from arena.replays.replay import Replay
from arena.seating import Dealing
from arena.tournaments.archive import write_archive
from arena.tournaments.archive_files import InvalidArchive
from arena.tournaments.draw import commitment
from arena.tournaments.plan import Competitor, Disqualification, Format
from arena.tournaments.state import TournamentState
from arena.tournaments.verification import verify_archive
from engine.civ.game import Civ
from hegemon_kit.playthrough import Clock, Forfeit, Move

from .fields import KINDS, SECRET, plan_of, play_out

FIRST, SECOND = "replays/000001-0.json", "replays/000001-1.json"


def short_game(names, deal):
    """A few moves, and then the seats forfeit in a random order."""
    luck, setup = random.Random(repr((deal, names))), deal.setup(Civ, len(names))
    game, moves, forfeits = Civ(len(names), setup), [], []
    while game.result is None:
        seat = game.seat
        moves.append(Move(seat, game.legal()[0]))
        game.apply(moves[-1].action)
        out = luck.choice([seat for seat in range(len(names)) if seat not in game.forfeited])
        forfeits.append(Forfeit(out, len(moves), "crash"))
        game.forfeit(out)
    players = [Participant(name, deal.bot_seed(seat)) for seat, name in enumerate(names)]
    return Replay("civ", players, setup, moves, forfeits, game.result.to_json(), Clock().to_json())


class Pipe(io.RawIOBase):
    """Cannot seek or tell."""

    def __init__(self):
        self.content = bytearray()

    def write(self, data):
        self.content += data
        return len(data)


def archive_of(plan, rulings=(), leave_out=None):
    names, stored = {entry.id: entry.name for entry in plan.participants}, {}

    def play(match):
        replays = [
            short_game([names[n] for n in seats], deal) for seats, deal in match.seatings(plan)
        ]
        stored[match.number] = [dump_replay(replay) for replay in replays]
        return [replay.result["ranks"] for replay in replays]

    state, _ = play_out(plan, play, rulings=rulings)
    stored.pop(leave_out, None)
    write_archive(pipe := Pipe(), plan, SECRET, rulings, reversed(stored.items()))
    return bytes(pipe.content), state


@cache
def sample():
    return archive_of(plan_of(Format.ROUND_ROBIN, 3, clock=Clock().to_json()))[0]


def files_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer


@pytest.mark.parametrize(("kind", "players"), KINDS)
def test_what_is_written_to_a_pipe_verifies(kind, players):
    plan = plan_of(kind, 4, players)
    plan = replace(plan, entries=(*plan.entries, Competitor(9, "=1+1;@O'Neil\n山田", "0")))
    content, state = archive_of(plan, [Disqualification(2, "copied", 1)])
    verified = verify_archive(io.BytesIO(content), commitment(SECRET).upper())
    assert (verified.plan, verified.standings) == (plan, state.standings)


@pytest.mark.parametrize(("kind", "players"), KINDS)
def test_archives_of_format_1_still_verify(kind, players):
    """These files are never to be made again: they stand for the archives that people keep."""
    with (Path(__file__).parent / "format-1" / f"{kind}-{players}.zip").open("rb") as file:
        verified = verify_archive(file, hashlib.sha256(SECRET).hexdigest())
    assert (verified.plan.format, verified.plan.players) == (kind, players)


@pytest.mark.parametrize("name", ["swiss-3.zip", "knockout-2.zip"])
def test_a_tournament_without_options_is_written_exactly_as_format_1_was(name):
    path = Path(__file__).parent / "format-1" / name
    with zipfile.ZipFile(path) as old, path.open("rb") as file:
        verified, written = verify_archive(file), io.BytesIO()
        matches = {}
        for member in old.namelist()[1:-1]:
            matches.setdefault(int(member[8:14]), []).append(old.read(member))
        secret = bytes.fromhex(json.loads(old.read("tournament.json"))["secret"])
        write_archive(written, verified.plan, secret, verified.disqualifications, matches.items())
        assert zipfile.ZipFile(written).read("tournament.json") == old.read("tournament.json")


def test_an_archive_of_format_1_has_paired_deals_even_in_a_game_with_secrets():
    with (Path(__file__).parent / "format-1/liars-dice.zip").open("rb") as file:
        verified = verify_archive(file)
    assert (verified.plan.game, verified.plan.dealing) == ("liars_dice", "paired")
    assert [row.entry.name for row in verified.standings] == ["bot2", "bot0", "bot1"]


@pytest.mark.parametrize(("kind", "players"), KINDS)
def test_fresh_deals_are_all_different_and_the_archive_says_so(kind, players):
    content, _ = archive_of(plan_of(kind, 4, players, dealing=Dealing.FRESH))
    files, games = files_of(content), verify_archive(io.BytesIO(content)).games
    replays = [json.loads(files[name]) for name in files if name.startswith("replays/")]
    assert len({str(replay["setup"]) for replay in replays}) == games
    written = json.loads(files["tournament.json"])
    assert (written["version"], written["plan"]["dealing"]) == (2, "fresh")
    edit("tournament.json", lambda data: data["plan"].pop("dealing"))(files)
    with pytest.raises(InvalidArchive, match="its deal is not"):
        verify_archive(zipped(files))


def test_deals_follow_from_the_secret_as_documented():
    match = TournamentState(plan_of(Format.ROUND_ROBIN, 3), SECRET, {}).matches[3]
    assert match.deal.secret == hmac.digest(SECRET, b"deal 3", "sha256")


def test_an_unfinished_tournament_has_no_archive():
    with pytest.raises(ValueError, match="match 2 is not played"):
        archive_of(plan_of(Format.ROUND_ROBIN, 3), leave_out=2)


def edit(name, change):
    def tamper(files):
        data = json.loads(files[name])
        change(data)
        files[name] = json.dumps(data)

    return tamper


def manifest(**values):
    return edit("tournament.json", lambda data: data.update(values))


def add_a_match(files):
    deal = TournamentState(plan_of(Format.ROUND_ROBIN, 4), SECRET, {}).matches[4].deal
    for rotation in range(2):
        game = short_game(["bot 1", "bot 2"], deal)
        files[f"replays/000004-{rotation}.json"] = dump_replay(game)


def swap_rows(files):
    header, first, second, third = files["standings.csv"].splitlines(keepends=True)
    files["standings.csv"] = header + third + second + first


TAMPERING = {
    "its own commitment is": manifest(secret="00" * 32),
    "its deal is not": manifest(secret="00" * 32, commitment=commitment(bytes(32))),
    "64 hex digits": manifest(secret="00"),
    "a later release may read it": manifest(version=99, plan="something new"),
    "that was not entered": manifest(disqualifications=[{"entry": 7, "reason": "", "round": 1}]),
    "standings.csv: row ": manifest(disqualifications=[{"entry": 1, "reason": "", "round": 1}]),
    "deals must be": edit("tournament.json", lambda data: data["plan"].update(deals=10**9)),
    "move 0: seat 0 plays": edit(FIRST, lambda data: data["moves"][0].update(action="\x1b[2J")),
    '"ranks" is': edit(FIRST, lambda data: data["result"]["ranks"].reverse()),
    "000001-0.json: its deal": edit(FIRST, lambda data: data["setup"]["deck"].reverse()),
    "its clock": edit(FIRST, lambda data: data["clock"].update(move_ms=999)),
    "bot_seed": edit(FIRST, lambda data: data["players"][0].update(bot_seed=1)),
    "who was not entered": edit(FIRST, lambda data: data["players"][0].update(name="ringer")),
    "for 2 players": edit(FIRST, lambda data: data["players"].append({"name": "bot 3"})),
    "the schedule seats": lambda files: files.update({SECOND: files[FIRST]}),
    "000001-1.json is missing": lambda files: files.pop(SECOND),
    "000001-0.json is missing": lambda files: (files.pop(FIRST), files.pop(SECOND)),
    "the schedule has no such match": add_a_match,
    "a match has 2 games": lambda files: files.update({"replays/000001-2.json": files[FIRST]}),
    "0000001-0.json is extra": lambda files: files.update({"replays/0000001-0.json": files[FIRST]}),
    "winner.txt is extra": lambda files: files.update({"winner.txt": b""}),
    "row 2 is": swap_rows,
    "row 1 is missing": lambda files: files.update({"standings.csv": b""}),
    "tournament.json is missing": lambda files: files.pop("tournament.json"),
    "tournament.json: ": lambda files: files.update({"tournament.json": b'{"a":' + b"[" * 10**5}),
    "over 8 MiB": lambda files: files.update({FIRST: bytes(9 * 2**20)}),
}


@pytest.mark.parametrize("complaint", TAMPERING)
def test_tampering_is_named(complaint, monkeypatch):
    monkeypatch.setattr("arena.tournaments.archive_files.MAX_REPLAY_MIB", 8)
    files = files_of(sample())
    TAMPERING[complaint](files)
    with pytest.raises(InvalidArchive, match=complaint) as caught:
        verify_archive(zipped(files))
    assert "\x1b" not in str(caught.value)


def test_a_secret_other_than_the_published_one_is_refused():
    with pytest.raises(InvalidArchive, match="the published commitment is abc"):
        verify_archive(io.BytesIO(sample()), "abc")


def test_a_file_that_is_there_twice_is_refused():
    buffer = zipped(files_of(sample()))
    with zipfile.ZipFile(buffer, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr(FIRST, b"")
    with pytest.raises(InvalidArchive, match="2 times"):
        verify_archive(buffer)


def test_what_would_take_unbounded_memory_is_not_read():
    with pytest.raises(InvalidArchive, match="not compressed by Deflate"):
        verify_archive(zipped(files_of(sample()), zipfile.ZIP_BZIP2))
    size = 49 * 2**20
    end = b"PK\5\6" + bytes(8) + size.to_bytes(4, "little") + bytes(6)
    with pytest.raises(InvalidArchive, match="far more files"):
        verify_archive(io.BytesIO(bytes(size) + end))


@settings(max_examples=150)
@given(st.data())
def test_damage_gives_our_own_error_or_changes_nothing(data):
    content = bytearray(sample())
    start = data.draw(st.integers(0, len(content) - 1))
    content[-start - 1 : len(content) - start] = data.draw(st.binary(max_size=3))
    try:
        verified = verify_archive(io.BytesIO(content))
    except InvalidArchive:
        return
    assert verified == verify_archive(io.BytesIO(sample()))
