"""Putting a game on the site: its stored version, its open ladders and its house bots."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils.text import get_text_list, slugify

from arena.deals import Openings
from arena.games import find_game
from arena.text import counted
from hegemon.bots.models import Bot, Check
from hegemon.contests.models import Contest
from hegemon.games import answers, versions
from hegemon.games.models import GameVersion, HostedGame
from hegemon.jobs.models import Status
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import Ladder, LadderQuerySet
from hegemon.lib.refusals import Refused
from hegemon.matches import game_errors
from hegemon.matches.models import Series
from hegemon.rankings import reranking
from hegemon.uploads.checks import queue_check_for_new_sizes
from hegemon.uploads.house_bots import install_house_bots
from hegemon_kit.refereed import starts_its_bots
from hegemon_kit.rules import Json

_INHERITED = ("slug", "name", "is_open", "is_remote", "players", "move_ms", "bank_ms", "memory_mib")
_MAX_SLUG_STEM = 42  # leaves room for a table size and a number


class Added(NamedTuple):
    version: GameVersion
    is_new: bool
    retired: list[Ladder]
    """The ladders whose ratings have ended."""
    moved: list[Bot]
    """The bots that now play at other table sizes."""


@transaction.atomic
def add_game(
    source: str,
    options: Json | None = None,
    *,
    keep_ratings: bool = False,
    contests: Sequence[str] = (),
    plain_names: bool = False,
    remote: bool = False,
) -> Added:
    """Raises Refused. It needs a sandbox, and `source` must never come from a visitor.

    `contests` are the slugs of those that change to this version.
    With `plain_names`, new ladders are not named for their game.
    With `remote`, it gets ladders for remote bots too, and keeps them in later versions.
    """
    new = versions.store(source, options or {}, keep_ratings=keep_ratings)
    version = new or HostedGame.objects.named(find_game(source).name).current
    moving = [_movable_contest(slug, version) for slug in contests]
    # All the bots' locks come before any ladder's.
    bots = list(Bot.objects.filter(game=version.game).select_for_update(no_key=True).order_by("pk"))
    open_ladders = Ladder.objects.open().filter(game=version.game_id)
    offered = set(open_ladders.values_list("players", flat=True))
    chosen = defaultdict(set)
    for bot_id, players in open_ladders.values_list("bots", "players"):
        chosen[bot_id].add(players)

    for contest in moving:
        _move_contest(contest, version)
    retired = _update_ladders(version, plain_names) if new else []
    remote = remote or Ladder.objects.filter(game=version.game_id, is_remote=True).exists()
    if remote and starts_its_bots(version.rules):
        raise Refused("This game's referee starts its bots itself, so no remote bot can play it.")
    if remote:
        _open_remote_ladders(version)
    if new or remote:
        install_house_bots(version.game)
    sizes = set(version.rules.table_sizes)
    moved = [bot for bot in bots if new and _follow_sizes(bot, chosen[bot.pk], offered, sizes)]
    for bot in bots if retired else moved:
        update_entries(bot.lock())

    # Also for a version that the site has: adding a fix again must clear what is left.
    for ladder in _own_ladders(version).lock():
        game_errors.forget(ladder)
    checks = Check.objects.filter(version__bot__game=version.game)
    checks.failed_by_game().retry()
    if new or moving:  # or they might yet fail by the old version
        checks.running().update(status=Status.WAITING)
    if version.has_python_folder:
        transaction.on_commit(partial(answers.prepare, version))
    return Added(version, new is not None, retired, moved)


def told(added: Added, site: str) -> list[str]:
    """Sentences for whoever added it. `site` is the site's address, if that is known."""
    version, is_new, retired, moved = added
    ladders = Ladder.objects.filter(game=version.game_id)
    lines = [f"Added {version}." if is_new else f"The site already has this game, as {version}."]
    lines += [f"Open ladder: {site}{each.get_absolute_url()}" for each in ladders.open()]
    lines += [f"Remote ladder: {site}{each.get_absolute_url()}" for each in ladders.remote()]
    lines += [f"Final table of the old rules: {site}{each.get_absolute_url()}" for each in retired]
    if moved:
        lines.append(
            f"The table sizes changed for {counted(len(moved), 'bot')}. Each is checked at any "
            "new size before it plays there, and its version's page says so."
        )
    return lines + [
        f"The contest {each.slug} plays {each.game_version}."
        for each in ladders.filter(practice_for__concluded=False)
    ]


def _follow_sizes(bot: Bot, chosen: set[int], offered: set[int], sizes: set[int]) -> bool:
    """A bot that played at every size still does, and none is left without a ladder."""
    wanted = sizes if chosen == offered else (chosen & sizes or sizes)
    if bot.is_house or not chosen or wanted == chosen:
        return False
    bot.ladders.add(*Ladder.objects.open().filter(game=bot.game_id, players__in=wanted - chosen))
    if bot.current is None:
        return True
    now = get_text_list([str(size) for size in sorted(wanted)], "and")
    bot.current.notes.append(
        f"The game's table sizes changed, so the bot is now entered for {now} players."
    )
    bot.current.save(update_fields=["notes"])
    if not bot.withdrawn:
        queue_check_for_new_sizes(bot.current)
    return True


def _own_ladders(version: GameVersion) -> LadderQuerySet:
    """Those of its game that follow each new version."""
    of_contests = Contest.objects.values("ladder")
    ladders = Ladder.objects.filter(game=version.game_id, retired=False)
    return ladders.exclude(pk__in=of_contests)


def _update_ladders(version: GameVersion, plain_names: bool) -> list[Ladder]:
    ladders = _own_ladders(version).lock()
    sizes, retired = version.rules.table_sizes, []
    known_sizes = {ladder.players for ladder in ladders if not ladder.is_remote}
    for ladder in ladders:
        if ladder.players in sizes and ladder.game_version.season == version.season:
            ladder.row().update(options=version.options)
            _change_version(ladder, version)
            ladder.refresh_from_db()
            if _follow_shape(ladder):
                continue
        retired.append(_start_again(ladder, version))

    for players in sorted(set(sizes) - known_sizes):
        slug, name = f"{players}p", counted(players, "player")
        if not plain_names:
            slug, name = _names(version, players)
        terms = {"name": name, "players": players, "is_open": True, **version.clock.to_json()}
        _new_ladder(version, slug=_free_slug(slug), **terms)
    return retired


def _open_remote_ladders(version: GameVersion) -> None:
    known = Ladder.objects.remote().filter(game=version.game_id).values_list("players", flat=True)
    for players in sorted(set(version.rules.table_sizes) - set(known)):
        slug, name = _names(version, players, "-remote")
        terms = {"name": f"{name}, remote", "players": players, **version.clock.to_json()}
        _new_ladder(version, slug=_free_slug(slug), is_remote=True, **terms)


def _names(version: GameVersion, players: int, ending: str = "") -> tuple[str, str]:
    """A ladder's slug, and its name."""
    stem = slugify(version.game_id.replace(":", "-"))[: _MAX_SLUG_STEM - len(ending)]
    return f"{stem}-{players}p{ending}", f"{version.game.title[:70]}, {counted(players, 'player')}"


@transaction.atomic
def update_rankings(game: HostedGame) -> None:
    """A release may give a bundled game other sides, or another ranking."""
    if not any(map(reranking.is_outdated, _own_ladders(game.current))):
        return
    bots = list(Bot.objects.filter(game=game).select_for_update(no_key=True).order_by("pk"))
    for ladder in _own_ladders(game.current).lock():
        if not _follow_shape(ladder):
            _start_again(ladder, game.current)
    for bot in bots:
        update_entries(bot.lock())


def _follow_shape(ladder: Ladder) -> bool:
    """False if its ratings cannot go on."""
    if not reranking.is_outdated(ladder):
        return True
    if keeps_games := reranking.keeps_its_games(ladder):
        reranking.change(ladder)
    return keeps_games


def _start_again(ladder: Ladder, version: GameVersion) -> Ladder:
    """Retires it. A new ladder takes its address and its bots, if the game still has its size."""
    terms = {name: getattr(ladder, name) for name in _INHERITED}
    entered = list(ladder.bots.exclude(owner=None))
    number = ladder.game_version.number
    _retire(ladder, "earlier ranking" if ladder.game_version == version else f"rules v{number}")
    if ladder.players in version.rules.table_sizes:
        _new_ladder(version, ladder.openings, **terms).bots.set(entered)
    return ladder


def _new_ladder(version: GameVersion, former: Openings | None = None, **terms: Any) -> Ladder:
    """It keeps the `former` ladder's openings, if they fit these rules."""
    terms["openings"] = version.usual_openings(terms["players"], version.options)
    if former is not None:
        with suppress(Refused):
            version.require_openings(terms["players"], version.options, former)
            terms["openings"] = former
    return Ladder.objects.create(game_version=version, options=version.options, **terms)


def _retire(ladder: Ladder, label: str) -> None:
    """Its table and its games stay, at another address."""
    number = ladder.game_version.number
    ladder.slug = _free_slug(f"{ladder.slug[:_MAX_SLUG_STEM]}-v{number}")
    ladder.name = f"{ladder.name[:80]} ({label})"
    ladder.is_open, ladder.retired = False, True
    ladder.save(update_fields=["slug", "name", "is_open", "retired"])
    ladder.bots.clear()
    ladder.entries.update(rest_reason="")
    ladder.matches.all().unfinished().rated().cancel()
    game_errors.forget(ladder)


def _free_slug(wanted: str) -> str:
    slug, number = wanted, 1
    while Ladder.objects.filter(slug=slug).exists():
        number += 1
        slug = f"{wanted[:46]}-{number}"
    return slug


def _change_version(ladder: Ladder, version: GameVersion) -> None:
    ladder.row().update(game_version=version)
    ladder.matches.all().unfinished().rated().cancel()


def _movable_contest(slug: str, version: GameVersion) -> Contest:
    found = Contest.objects.filter(slug=slug, ladder__game=version.game_id).first()
    if found is None:
        raise Refused(f'No contest of {version.game_id} has the address "{slug}".')
    contest = found.lock()
    contest.require_unconcluded()
    ladder = contest.ladder
    if ladder.game_version.season != version.season:
        raise Refused(
            f"{contest} has ratings under other rules. Only a version that was added with "
            "--keep-ratings can take their place."
        )
    version.require_playable(ladder.players, ladder.options)
    return contest


def _move_contest(contest: Contest, version: GameVersion) -> None:
    """Games that were played stand. All the others are played by the new version."""
    [ladder] = contest.ladder.row().lock()
    unplayed = ladder.matches.filter(is_rated=False).exclude(status=Status.FINISHED)
    unplayed.update(game_version=version)
    its_series = Q(challenge__ladder=ladder) | Q(tournament__ladder=ladder)
    Series.objects.filter(its_series).update(game_version=version)
    unplayed.filter(series__over=False).failed_by_game().retry()
    game_errors.forget(ladder)
    if ladder.game_version != version:
        _change_version(ladder, version)
        contest.record(None, f"changed the game from {ladder.game_version} to {version}")
