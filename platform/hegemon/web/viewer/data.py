"""A replay as the viewer's data, with the notes that only a seat's owner may read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.players.logs import Log, Moment
from arena.replays.frames import frames
from arena.replays.replay import Replay
from arena.replays.story import StoryLine, narrate
from arena.reports.report import Report
from arena.text import printable
from hegemon_kit.game import Game
from hegemon_kit.rules import Json
from hegemon_kit.traits import optional_module
from hegemon_kit.values import as_text

from .positions import Positions

# A name is repeated in every sentence, and a replay from elsewhere may hold one of any length.
_MAX_NAME_CHARACTERS = 80
_MAX_ACTIONS_SHOWN = 200


class Private(NamedTuple):
    """What only a seat's owner may read."""

    log: Log
    report: Report | None = None


class Sibling(NamedTuple):
    """One of the games of the same match."""

    label: str
    url: str
    current: bool


def viewer_data(
    replay: Replay,
    *,
    private: Mapping[int, tuple[Log, Report | None]] | None = None,
    siblings: Iterable[tuple[str, str, bool]] = (),
    links: Sequence[str | None] | None = None,
) -> Json:
    """All that the viewer needs, fit for JSON. Raises InvalidReplay.

    `private` holds the seats that the reader owns, and `links` the players' pages, by seat.
    """
    replay = with_tidy_names(replay)
    end = replay.verify()
    own, owner = optional_module(type(end), "viewer"), _Owner(replay, private or {})
    table = own.Viewer(end) if own else Positions(end.lower_is_better)
    story, *by_seat = (narrate(replay, seat, end) for seat in (None, *range(end.players)))
    shown = list(frames(replay, story, table.position, by_seat=by_seat, notes=owner.before))
    for frame in shown[0], shown[-1]:
        if notes := owner.outside_play(frame["anchor"]):
            frame["notes"] = notes
    has_rivals = len(replay.names_by_side) > 1
    return {
        "game": replay.game,
        "title": " vs ".join(replay.names_by_side),
        "players": [
            {
                "name": player.name,
                "url": links[seat] if links else None,
                "rank": int(replay.result["ranks"][seat]) if has_rivals else None,
            }
            for seat, player in enumerate(replay.players)
        ],
        "owned": sorted(private or {}),
        "siblings": [Sibling(*sibling)._asdict() for sibling in siblings],
        "setting": table.setting(),
        "frames": shown,
    }


def with_tidy_names(replay: Replay) -> Replay:
    players = []
    for seat, player in enumerate(replay.players):
        name = " ".join(printable(player.name).split()) or f"Seat {seat}"
        if len(name) > _MAX_NAME_CHARACTERS:
            name = f"{name[:_MAX_NAME_CHARACTERS]}…"
        players.append(player._replace(name=name))
    return replace(replay, players=players)


class _Owner:
    """The notes that stand beside a frame, for the seats that the reader owns."""

    def __init__(self, replay: Replay, private: Mapping[int, tuple[Log, Report | None]]) -> None:
        self._replay = replay
        self._reports = {seat: report for seat, (_, report) in private.items()}
        self._logs: dict[tuple[int, Moment], str] = {}
        for seat, (log, _) in sorted(private.items()):
            for moment, text in log:
                self._logs[seat, moment] = self._logs.get((seat, moment), "") + text

    def outside_play(self, moment: Moment) -> list[Json]:
        return [
            {"seat": seat, "log": self._log(seat, moment)}
            for seat in sorted(self._reports)
            if self._log(seat, moment)
        ]

    def before(self, line: StoryLine, game: Game) -> list[Json]:
        if line.seat not in self._reports or line.seat in game.forfeited:
            return []
        movers = game.to_move()
        # A forfeit comes before its round, though the bot was asked for a move within it.
        move = line.move + (movers.index(line.seat) if line.seat in movers else 0)
        note: Json = {"seat": line.seat, "log": self._log(line.seat, move)}
        if not line.is_forfeit:
            _, action, ms, bank_ms, _ = self._replay.moves[line.move]
            note |= {
                "action": as_text(action),
                "legal": _legal(game, line.seat),
                "ms": ms,
                "bank_ms": bank_ms,
            }
        elif report := self._reports[line.seat]:
            note["report"] = {
                "summary": report.summary,
                "cure": report.cure,
                "evidence": report.evidence(),
            }
        elif line.seat in movers and (line.seat, line.move, "illegal") in self._replay.forfeits:
            note["legal"] = _legal(game, line.seat)
        return [note]

    def _log(self, seat: int, moment: Moment) -> str:
        return printable(self._logs.get((seat, moment), "")).rstrip()


def _legal(game: Game, seat: int) -> tuple[str, ...] | None:
    legal = game.legal_for(seat)
    return tuple(map(as_text, legal)) if legal and len(legal) <= _MAX_ACTIONS_SHOWN else None
