"""A replay as the frames that the viewer's scripts show: the deal, each event, and the ending."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.players.logs import Log, Moment
from arena.replays.replay import Replay
from arena.replays.story import Line, narrate
from arena.reports import Report
from arena.text import printable
from hegemon_kit.game import Game, Json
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
    telling = _Telling(replay)
    game = replay.start()
    table = game.viewer() or Positions()
    frames = list(_frames(replay, game, table.position, telling, _Owner(replay, private or {})))
    return {
        "game": replay.game,
        "players": [
            {
                "name": player.name,
                "url": links[seat] if links else None,
                "rank": int(replay.result["ranks"][seat]),
            }
            for seat, player in enumerate(replay.players)
        ],
        "owned": sorted(private or {}),
        "siblings": [Sibling(*sibling)._asdict() for sibling in siblings],
        "setting": table.setting(),
        "frames": frames,
    }


def with_tidy_names(replay: Replay) -> Replay:
    players = []
    for seat, player in enumerate(replay.players):
        name = " ".join(printable(player.name).split()) or f"Seat {seat}"
        if len(name) > _MAX_NAME_CHARACTERS:
            name = f"{name[:_MAX_NAME_CHARACTERS]}…"
        players.append(player._replace(name=name))
    return replace(replay, players=players)


class _Telling:
    """The story with nothing hidden, and as each seat saw it."""

    def __init__(self, replay: Replay) -> None:
        self.story = narrate(replay)
        self._by_seat = [narrate(replay, seat) for seat in range(len(replay.players))]

    def opening(self) -> Json:
        return _sentences(
            " ".join(self.story.opening), [" ".join(story.opening) for story in self._by_seat]
        )

    def event(self, index: int) -> Json:
        return _sentences(
            self.story.lines[index].text, [story.lines[index].text for story in self._by_seat]
        )


def _sentences(whole: str, by_seat: list[str]) -> Json:
    seen = {str(seat): text for seat, text in enumerate(by_seat) if text != whole}
    return {"text": whole, "seen": seen}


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

    def before(self, line: Line, game: Game) -> list[Json]:
        if line.seat not in self._reports or line.seat in game.forfeited:
            return []
        movers = game.to_move() if game.result is None else ()
        # A forfeit comes before its round, though the bot was asked for a move within it.
        move = line.move + (movers.index(line.seat) if line.seat in movers else 0)
        note: Json = {"seat": line.seat, "log": self._log(line.seat, move)}
        if not line.is_forfeit:
            _, action, ms, bank_ms = self._replay.moves[line.move]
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


def _frames(
    replay: Replay, game: Game, snapshot: Callable[[Game], Json], telling: _Telling, owner: _Owner
) -> Iterator[Json]:
    """Each holds only the keys of the position that it changed, and no empty field."""
    position = snapshot(game)
    yield frame("start", **telling.opening(), changes=position, notes=owner.outside_play("start"))

    # A forfeit has the number of the move that follows it, which is then "17.1".
    repeats = Counter[int]()
    for index, line in enumerate(telling.story.lines):
        notes = owner.before(line, game)
        is_mid_round = not line.is_forfeit and len(game.to_move()) > 1
        if not line.is_forfeit:
            game.apply(replay.moves[line.move].action)
        elif game.result is None:
            game.forfeit(line.seat)
        former, position = position, snapshot(game)
        yield frame(
            f"{line.move}.{repeats[line.move]}".removesuffix(".0"),
            **telling.event(index),
            chapter=line.chapter,
            forfeit=line.is_forfeit,
            midRound=is_mid_round,
            changes={key: value for key, value in position.items() if value != former[key]},
            notes=notes,
        ) | {"seat": line.seat}
        repeats[line.move] += 1

    yield frame("end", text=telling.story.ending, notes=owner.outside_play("end"))


def frame(anchor: str, **fields: object) -> Json:
    return {"anchor": anchor, **{name: value for name, value in fields.items() if value}}
