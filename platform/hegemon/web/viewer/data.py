"""What a page tells the viewer of a replay. The rest it reads from tracks."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.players.logs import Log
from arena.replays import tracks
from arena.replays.frames import with_tidy_names
from arena.replays.replay import Replay
from arena.reports.report import Report
from arena.text import printable
from hegemon_kit.rules import Json
from hegemon_kit.traits import optional_module

LOGS = "logs"
"""One more track, of one part. It is made for each reader, and never stored."""


class Private(NamedTuple):
    """What only a seat's owner may read."""

    log: Log
    report: Report | None = None


class Sibling(NamedTuple):
    """One of the games of the same match."""

    label: str
    url: str
    current: bool


class Player(NamedTuple):
    name: str
    url: str | None
    rank: int | None
    """None in a game with no rivals."""


def page_data(
    game: str,
    players: Iterable[Player],
    owned: Iterable[int] = (),
    siblings: Iterable[Sibling] = (),
) -> Json:
    """A site adds "tracks", the address under which it serves TRACK/PART."""
    return {
        "game": game,
        "players": [player._asdict() for player in players],
        "owned": sorted(owned),
        "siblings": [sibling._asdict() for sibling in siblings],
        "framesInAPart": tracks.FRAMES_IN_A_PART,
    }


def players_of(replay: Replay, links: Sequence[str | None] | None = None) -> list[Player]:
    has_rivals = len(replay.names_by_side) > 1
    return [
        Player(
            player.name,
            links[seat] if links else None,
            int(replay.result["ranks"][seat]) if has_rivals else None,
        )
        for seat, player in enumerate(replay.players)
    ]


def viewer_data(
    replay: Replay,
    *,
    private: Mapping[int, Private] | None = None,
    siblings: Iterable[Sibling] = (),
    links: Sequence[str | None] | None = None,
) -> Json:
    """For a page with no site behind it, so with all the parts. Raises InvalidReplay.

    `private` holds the seats that the reader owns, and `links` the players' pages, by seat.
    """
    replay, private = with_tidy_names(replay), private or {}
    scenes = (
        () if optional_module(replay.rules, "viewer") else tracks.scene_tracks(len(replay.players))
    )
    drawn = tracks.draw(replay, [tracks.STORY, *scenes, *map(tracks.moves_track, private)])
    contents: dict[bytes, int] = {}  # seats often see the same
    parts = {
        f"{track}/{number}": contents.setdefault(content, len(contents))
        for track, number, content in (*drawn, (LOGS, 0, packed_logs(private)))
    }
    return page_data(replay.game, players_of(replay, links), private, siblings) | {
        "title": " vs ".join(replay.names_by_side),
        "has_logs": any(log or report for log, report in private.values()),
        "parts": parts,
        "contents": [b64encode(content).decode() for content in contents],
    }


def packed_logs(private: Mapping[int, Private]) -> bytes:
    return tracks.packed({seat: _private_notes(*each) for seat, each in private.items()})


def _private_notes(log: Log, report: Report | None) -> Json:
    by_moment: dict[str, str] = {}
    for moment, text in log:
        by_moment[str(moment)] = by_moment.get(str(moment), "") + text
    notes: Json = {"log": {moment: printable(text).rstrip() for moment, text in by_moment.items()}}
    if report:
        evidence = report.evidence()
        notes["report"] = {"summary": report.summary, "cure": report.cure, "evidence": evidence}
    return notes
