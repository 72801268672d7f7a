"""The few things in an entry's figures that its author should look at first, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.players.faults import Reason
from arena.reports.diagnosis import missed_in_words
from arena.text import counted
from hegemon.ladders.models import Ladder

from .comparisons import Contrast
from .opponents import Opponent

MIN_GAMES = 10
"""Fewer games than this show mostly luck."""
_COMMON_USE = 0.25  # of an effect, in a game
_FAR_LESS = 4
_MAX_EFFECTS = 3
_FORFEITS = {
    Reason.TIMEOUT: "running out of time",
    Reason.CRASH: "crashing",
    Reason.MEMORY: "running out of memory",
    Reason.ILLEGAL: "choosing an illegal action",
    Reason.PROTOCOL: "breaking the protocol",
}


class Finding(NamedTuple):
    headline: str
    detail: str
    games: Mapping[str, object] | None = None
    """What picks the games behind it, from the entry's rated ones."""
    game_count: int = 0
    is_urgent: bool = False


def findings(comparison: Contrast, opponents: Sequence[Opponent]) -> list[Finding]:
    found = [*_forfeits(comparison), *_defaults(comparison)]
    if comparison.own.games >= MIN_GAMES:
        found += _losses(comparison) if comparison.ladder.by_wins else []
        found += [*_effects(comparison), *_hardest(comparison.ladder, opponents)]
        found += _time(comparison)
    return found


def _forfeits(comparison: Contrast) -> Iterator[Finding]:
    if forfeits := comparison.own.under("forfeit"):
        [(reason, _)] = forfeits.most_common(1)
        cost = "ranks last" if comparison.ladder.by_wins else "gets the worst score"
        yield Finding(
            f"It forfeited {forfeits.total():,} of {counted(comparison.own.games, 'game')}",
            f"{'Mostly by' if len(forfeits) > 1 else 'By'} {_FORFEITS[Reason(reason)]}. "
            f"A forfeit {cost} whatever the position, so fix these first.",
            {"result": "forfeited"},
            forfeits.total(),
            is_urgent=True,
        )


def _defaults(comparison: Contrast) -> Iterator[Finding]:
    if defaults := comparison.own.under("default"):
        games = comparison.own.under("defaulted").total()
        played = counted(comparison.own.games, "game")
        yield Finding(
            f"The default action replaced {counted(defaults.total(), 'answer')}",
            f"{missed_in_words(defaults)}, in {games:,} of {played}.",
            {"result": "defaulted"},
            games,
            is_urgent=True,
        )


def _losses(comparison: Contrast) -> Iterator[Finding]:
    if losses := comparison.own.under("loss"):
        [(ending, count)] = losses.most_common(1)
        games = {"result": "beaten", "ending": ending}
        if ending == "end" and len(losses) == 1:  # the usual ending explains nothing
            headline = f"It was beaten in {count:,} of {counted(comparison.own.games, 'game')}"
            yield Finding(headline, "The replays show where it fell behind.", games, count)
            return
        words = comparison.vocabulary.ending(ending)
        detail = f"{count:,} of the {counted(losses.total(), 'loss')} that it played to the end."
        for means, times in comparison.own.under(f"winner/{words.habit}").most_common(1):
            detail += f" The winner most often had {means} ({counted(times, 'game')})."
        yield Finding(
            f"It loses most often {words.loss}",
            f"{detail} {words.advice}".strip(),
            games,
            count,
        )


def _effects(comparison: Contrast) -> Iterator[Finding]:
    if comparison.leaders.games < MIN_GAMES:
        return
    uses = [(line.leaders or 0, line.own or 0, line.label) for line in comparison.effects().lines]
    neglected = [
        f"{label} ({theirs:.1f} a game, to its {own:.1f})"
        for theirs, own, label in sorted(uses, reverse=True)
        if theirs >= max(_COMMON_USE, _FAR_LESS * own)
    ]
    if neglected:
        yield Finding(
            "It seldom uses effects that the leaders rely on",
            f"They use {', '.join(neglected[:_MAX_EFFECTS])}.",
        )


def _hardest(ladder: Ladder, opponents: Sequence[Opponent]) -> Iterator[Finding]:
    hardest = next((each for each in opponents if each.games >= MIN_GAMES), None)
    if hardest and hardest.edge < 0:
        how = f"scores {hardest.score:.0%}"
        if hardest.lead is not None:
            how = f"is behind by {ladder.scale.rating(abs(hardest.lead))} a game,"
        yield Finding(
            f"{hardest.bot} gives it the most trouble",
            f"It {how} in {counted(hardest.games, 'game')}.",
            {"opponent": hardest.bot.pk},
            hardest.games,
        )


def _time(comparison: Contrast) -> Iterator[Finding]:
    own, theirs = comparison.own.ms_a_move, comparison.leaders.ms_a_move
    allowed = comparison.ladder.move_ms
    if own is not None and theirs is not None and _FAR_LESS * own < allowed / 20 < theirs:
        yield Finding(
            "It leaves its time unused",
            f"It takes {own:.1f} ms a move, of the {allowed:,} that are free; the leaders take "
            f"{theirs:.1f}. It has time to look ahead.",
        )
